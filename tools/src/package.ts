import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create } from 'tar';
import { root } from './workspace.ts';

/** Packs the built CLI as an npm tarball in a directory, and returns its path. */
export async function packageCli(directory: string): Promise<string> {
  const cli = join(root, 'packages/cli');
  // The development dependencies are in the bundle.
  const { devDependencies: _bundled, ...manifest } = JSON.parse(readFileSync(join(cli, 'package.json'), 'utf8'));
  const staging = mkdtempSync(join(tmpdir(), 'skeg-package-'));
  try {
    for (const name of manifest.files) cpSync(join(cli, name), join(staging, 'package', name), { recursive: true });
    for (const name of ['LICENSE', 'README.md']) cpSync(join(root, name), join(staging, 'package', name));
    writeFileSync(join(staging, 'package/package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    mkdirSync(directory, { recursive: true });
    const file = join(directory, `${manifest.name}-${manifest.version}.tgz`);
    await create({ file, cwd: staging, gzip: true, portable: true, mtime: new Date('2000-01-01') }, ['package']);
    return file;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
