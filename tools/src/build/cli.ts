import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../workspace.ts';
import { bundle } from './bundle.ts';

const cli = join(root, 'packages/cli');

/** Where the built CLI goes. */
export const cliDist: string = join(cli, 'dist');

/** Bundles the CLI, one entry point for each command, and writes the catalogue that help and completion read. */
export async function buildCli(): Promise<void> {
  const commands = sourcesIn(join(cli, 'src/commands')).map((file) => ({
    path: file.slice(0, -'.ts'.length).split(/[\\/]/),
    file: join(cli, 'src/commands', file),
  }));
  const entryOf = (path: string[]): string => `command.${path.join('.')}`;

  rmSync(cliDist, { recursive: true, force: true });
  await bundle(
    {
      main: join(cli, 'src/main.ts'),
      ...Object.fromEntries(commands.map(({ path, file }) => [entryOf(path), file])),
      ...processEntries(['cli', 'engine', 'testing']),
    },
    cliDist,
    ['esbuild'],
  );
  for (const name of readdirSync(join(root, 'packages'))) {
    const assets = join(root, 'packages', name, 'assets');
    if (existsSync(assets)) cpSync(assets, join(cliDist, 'assets'), { recursive: true });
  }

  const catalogue = [];
  for (const { path } of commands) {
    const { default: command } = await import(pathToFileURL(join(cliDist, `${entryOf(path)}.js`)).href);
    catalogue.push({ path, ...command });
  }
  writeFileSync(join(cliDist, 'commands.json'), JSON.stringify(catalogue));
}

/** Files named `*.process.ts` are programs that Skeg starts, so each needs a file of its own in a bundle. */
export function processEntries(packages: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    packages.flatMap((name) => {
      const source = join(root, 'packages', name, 'src');
      return sourcesIn(source)
        .filter((file) => file.endsWith('.process.ts'))
        .map((file) => [basename(file, '.ts'), join(source, file)]);
    }),
  );
}

function sourcesIn(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts') && !file.includes('fixtures'))
    .sort();
}
