import { cpSync, existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '#support/cli.ts';
import { freshNamespace, get, kubeconfig } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';
import { program } from '#support/programs.ts';
import { packageCli } from '../src/package.ts';
import { root } from '../src/workspace.ts';

async function succeed(file, args, options = {}) {
  const outcome = await run(file, args, options);
  expect(outcome, outcome.stderr).toMatchObject({ code: 0 });
  return outcome.stdout;
}

/** Installs the CLI as the README says, away from this repository, and uses it with the `node` that is first on PATH. */
async function installAndUse(flags, path) {
  const [prefix, cwd, namespace] = [directoryWith(), directoryWith(), await freshNamespace()];
  await succeed('npm', ['install', '--global', '--prefix', prefix, '--prefer-offline', ...flags], { cwd });
  const env = { KUBECONFIG: kubeconfig, PATH: path, SKEG_CACHE_DIR: join(cwd, 'cache') };
  const skeg = (...args) => succeed(join(prefix, 'bin/skeg'), args, { cwd, env });

  await skeg('mod', 'init', 'web');
  await skeg('mod', 'vet', 'web');
  expect(await skeg('build', 'web', 'web')).toContain('name: web-app');
  await skeg('apply', 'web', 'web', '-n', namespace, '--set', 'replicas=1');
  expect((await get('deploy/web-app', namespace)).status.readyReplicas).toBe(1);
}

test('the packaged CLI installs elsewhere, and runs on Node 24', async () => {
  const path = `${dirname(await program('node24'))}${delimiter}${process.env.PATH}`;
  expect(await succeed('node', ['--version'], { env: { PATH: path } })).toMatch(/^v24\./);
  await installAndUse([await packageCli(directoryWith())], path);
}, 300_000);

test('the CLI installs from a git URL', async () => {
  const cwd = directoryWith();
  const files = await succeed('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  for (const file of files.split('\0').filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(cwd, file));
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Copy']])
    await succeed('git', args, { cwd });

  await installAndUse(['--install-links', `git+${pathToFileURL(cwd)}`], process.env.PATH);
}, 400_000);
