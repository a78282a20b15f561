import { readdirSync } from 'node:fs';
import { build } from '../build/index.ts';

const directory = new URL('../bench/', import.meta.url);
const known = readdirSync(directory).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
const asked = process.argv.length > 2 ? process.argv.slice(2) : ['build', 'apply'];
const names = asked.includes('all') ? known : asked;

if (names.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run bench -- [all | ${known.join(' | ')}]...`);
  process.exit(1);
}
await build();
for (const name of names) {
  const { default: run } = (await import(new URL(`${name}.ts`, directory).href)) as { default: () => Promise<void> };
  await run();
}
