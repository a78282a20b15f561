import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { cliPath } from '../workspace.ts';

const peerVersion = '2.207.60';
const rounds = 5;

/** Times `skeg mod vendor crd` against `cdk8s import` on the CRDs in $SKEG_CORPUS/crds, and weighs one kind's import. */
export default async function vendor(): Promise<void> {
  if (!process.env.SKEG_CORPUS) throw new Error('Set SKEG_CORPUS to a directory that has CRDs in crds/.');
  const crds = resolve(process.env.INIT_CWD ?? '.', process.env.SKEG_CORPUS, 'crds');
  // cdk8s takes one file at a time, so both get all the CRDs in one.
  const joined = readdirSync(crds)
    .map((file) => readFileSync(join(crds, file), 'utf8'))
    .join('\n---\n');
  const tools = [
    { name: 'skeg mod vendor crd', output: 'generated', args: [cliPath, 'mod', 'vendor', 'crd', '-f', 'crds.yaml'] },
    {
      name: `cdk8s import ${peerVersion}`,
      output: 'imports',
      args: [installPeer(), 'import', 'crds.yaml', '--language', 'typescript', '--no-check-upgrade', '--no-save'],
    },
  ].map((tool) => ({ ...tool, seconds: [] as number[], kinds: 0, loaded: { kinds: 0, bytes: 0 } }));

  for (let round = 0; round < rounds; round++) {
    for (const tool of tools) {
      const cwd = mkdtempSync(join(tmpdir(), 'skeg-bench-'));
      try {
        writeFileSync(join(cwd, 'crds.yaml'), joined);
        const start = performance.now();
        execFileSync(process.execPath, tool.args, { cwd, stdio: 'pipe' });
        tool.seconds.push((performance.now() - start) / 1000);
        const weights = weigh(join(cwd, tool.output));
        tool.kinds = weights.reduce((sum, { kinds }) => sum + kinds, 0);
        tool.loaded = weights.reduce((most, weight) => (weight.bytes > most.bytes ? weight : most));
      } finally {
        rmSync(cwd, { recursive: true, force: true });
      }
    }
  }
  const median = (seconds: number[]): number => seconds.sort((a, b) => a - b)[Math.floor(rounds / 2)] ?? Number.NaN;
  console.table(
    tools.map(({ name, seconds, kinds, loaded }) => ({
      tool: name,
      constructs: kinds,
      'median s': Number(median(seconds).toFixed(2)),
      'most constructs loaded for one': loaded.kinds,
      'most code loaded for one, kB': Number((loaded.bytes / 1000).toFixed(1)),
    })),
  );
  const [ours = 0, theirs = 0] = tools.map(({ seconds }) => median(seconds));
  console.log(`Skeg is ${(theirs / ours).toFixed(1)} times as fast. The target is 3.`);
}

/** For each generated file, the constructs and the JavaScript that importing it loads, libraries aside. */
function weigh(directory: string): { kinds: number; bytes: number }[] {
  const entryPoints = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .map((file) => join(directory, file))
    .filter((file) => file.endsWith('.ts') && statSync(file).isFile());
  const options = { bundle: true, packages: 'external', format: 'esm', minifyWhitespace: true, write: false } as const;
  const { outputFiles } = buildSync({ ...options, entryPoints, outdir: 'unused', logLevel: 'error' });
  return outputFiles.map(({ text }) => ({ kinds: text.match(/\bextends /g)?.length ?? 0, bytes: text.length }));
}

function installPeer(): string {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'skeg', 'peers', `cdk8s-${peerVersion}`);
  const script = join(prefix, 'node_modules/cdk8s-cli/bin/cdk8s');
  if (!existsSync(script)) {
    mkdirSync(prefix, { recursive: true });
    const flags = ['--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    execFileSync('npm', ['install', ...flags, `cdk8s-cli@${peerVersion}`], {
      cwd: prefix,
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
    });
  }
  return script;
}
