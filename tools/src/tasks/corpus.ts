import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from '../build/index.ts';

type Corpus = (dataDirectory: string) => Promise<{ passed: number; failed: number }>;

const corpora = new URL('../corpus/', import.meta.url);
const known = readdirSync(corpora).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
const [given = '', ...asked] = process.argv.slice(2);
// npm runs a script in the package's directory, and says where the user was.
const directory = resolve(process.env.INIT_CWD ?? '.', given);

if (!given || asked.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run test:corpus -- DIR [${known.join(' | ')}]...`);
  console.error('DIR holds manifests/, crds/ and resources/, or is itself a directory of manifests.');
  process.exit(1);
}
if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${directory} is not a directory.`);
  process.exit(1);
}

const isWhole = ['manifests', 'crds', 'resources'].every((part) => existsSync(join(directory, part)));
const totals = { passed: 0, failed: 0 };
await build();
for (const name of asked.length > 0 ? asked : isWhole ? known : ['manifests']) {
  console.log(`\n# ${name}`);
  const { default: run } = (await import(new URL(`${name}.ts`, corpora).href)) as { default: Corpus };
  const { passed, failed } = await run(directory).catch((error) => {
    console.log(`FAIL ${error instanceof Error ? error.message : error}`);
    return { passed: 0, failed: 1 };
  });
  totals.passed += passed;
  totals.failed += failed;
}
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
