import { generateKeyPairSync } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failure } from '#support/artifacts.ts';
import { directoryWith, writeFiles } from '#support/files.ts';
import { selectFiles } from './select.ts';

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
const chosen = async (directory: string, options?: object) =>
  (await selectFiles(directory, options)).files.map(({ path }) => path).filter((path) => !path.endsWith('ignore'));

test('secrets and node_modules stay out even if .skegignore asks for them', async () => {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const directory = directoryWith({
    ...empty('.env', 'a/.env.local', 'prod.env', 'cosign.key', 'id_ed25519', '.npmrc', 'a/node_modules/b', '.git/HEAD'),
    '.skegignore': '!.env\n!*.key\n!node_modules',
    'server.pem': pem,
    'account.json': JSON.stringify({ pem }),
    'saved.txt': Buffer.from(`\ufeff${pem}`, 'utf16le'),
    'cosign.pub': publicKey.export({ type: 'spki', format: 'pem' }),
    'env.ts': "const header = '-----BEGIN PRIVATE KEY-----';",
  });
  symlinkSync('.env', join(directory, 'settings'));
  expect(await chosen(directory)).toEqual(['cosign.pub', 'env.ts']);
  expect((await selectFiles(directory)).left).toContainEqual({ path: 'server.pem', reason: 'secret' });
});

test('.skegignore works as .gitignore does, however it was saved, and takes its place', async () => {
  const directory = directoryWith({
    ...empty('a.log', 'dist/b', 'docs/c.log', 'docs/d.log', 'e'),
    '.gitignore': 'dist/',
    'docs/.skegignore': '!c.log',
  });
  expect(await chosen(directory)).toEqual(['a.log', 'docs/c.log', 'docs/d.log', 'e']);
  for (const encoding of ['utf8', 'utf16le'] as const) {
    writeFiles(directory, { '.skegignore': Buffer.from('\ufeff*.log\r\n/e\r\n', encoding) });
    expect(await chosen(directory)).toEqual(['dist/b', 'docs/c.log']);
  }
});

test("a git repository's ignore files count in its subdirectories, but not in one that they ignore", async () => {
  const outer = directoryWith({ '.gitignore': 'kept' });
  const repository = join(outer, 'repository');
  writeFiles(repository, {
    ...empty('.git/HEAD', 'out/secrets.yaml', 'node_modules/a/secrets.yaml'),
    ...empty(...['kept', 'secrets.yaml', 'a/local', 'b.log', 'dist/c', 'dist/d.log'].map((path) => `apps/web/${path}`)),
    '.gitignore': 'secrets.yaml\n/apps/web/a/local\n/kept\n/out\ndist/',
    'apps/.skegignore': '*.log',
    'apps/web/.skegignore': '!b.log\n!dist/',
  });
  expect(await chosen(join(repository, 'apps/web'))).toEqual(['b.log', 'dist/c', 'kept']);
  expect(await chosen(join(repository, 'out'))).toEqual(['secrets.yaml']);
  expect(await chosen(join(repository, 'node_modules/a'))).toEqual(['secrets.yaml']);
  writeFiles(outer, empty('plain/kept'));
  expect(await chosen(join(outer, 'plain'))).toEqual(['kept']);
});

test('copies of secret files, and keys in base64 or for age, stay out too', async () => {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const certificate = `ca.crt: ${btoa(String(publicKey.export({ type: 'spki', format: 'pem' })))}\n`;
  const directory = directoryWith({
    ...empty('.env~', '#.env#', '..env.swp', 'prod.env.bak', 'cosign.key.old', 'prod.kubeconfig', 'a.tfstate.backup'),
    ...empty('kubeconfig.ts', 'app.env.ts', 'notes.old'),
    'tls.yaml': `${certificate}tls.key: ${btoa(pem)}`,
    'ca.yaml': certificate,
    'deep.yaml': pem.replace(/^/gm, ' '.repeat(48)),
    'wide.txt': Buffer.from(`\ufeff${pem}`, 'utf16le').swap16(),
    'keys.txt': `AGE-SECRET-KEY-1${'Q'.repeat(58)}`,
  });
  expect(await chosen(directory)).toEqual(['app.env.ts', 'ca.yaml', 'kubeconfig.ts', 'notes.old']);
});

test('a link does not bring back what is ignored', async () => {
  const directory = directoryWith({
    ...empty('passwords.yaml', 'private/a', 'config/kept', 'config/local', 'config/own'),
    '.skegignore': '/passwords.yaml\nprivate/\n/config/local',
    'config/.skegignore': 'own',
  });
  const links = {
    a: 'passwords.yaml',
    b: 'private',
    c: 'private/a',
    d: 'config',
    e: 'config/own',
    f: 'a',
    g: 'd/kept',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(directory, name));
  expect(await chosen(directory)).toEqual(['config/kept', 'd/kept', 'g']);
  expect((await selectFiles(directory)).left).toContainEqual({ path: 'a', reason: 'ignored' });
});

test.each(['..', 'absent', '.'])('a link to %s is refused until it is ignored', async (target) => {
  const directory = directoryWith(empty('a'));
  symlinkSync(target, join(directory, 'link'));
  expect(await failure(selectFiles(directory))).toMatchObject({ code: 'unsafe-archive' });
  writeFiles(directory, { '.skegignore': 'link' });
  expect(await chosen(directory)).toEqual(['a']);
});

test('only the named paths are looked at, and the limit counts only them', async () => {
  const directory = directoryWith({ ...empty('a/b/c', 'a/b/.env', 'a/bb', 'd'), big: 'x'.repeat(100) });
  expect(await chosen(directory, { only: ['a/b', 'd'], maxBytes: 50 })).toEqual(['a/b/c', 'd']);
  expect(await failure(selectFiles(directory, { maxBytes: 50 }))).toMatchObject({ code: 'too-large' });
});
