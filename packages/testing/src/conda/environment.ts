import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SkegError } from '@skeg/core/errors';

/**
 * Installs packages from conda-forge once, below `cache`, and returns the directory that holds their programs.
 * Returns nothing if none of micromamba, mamba and conda is on PATH.
 */
export async function condaEnvironment(
  cache: string,
  packages: readonly string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const link = join(cache, packages.join('+').replaceAll('=', '-'));
  if (existsSync(link)) return join(link, 'bin');

  // An environment cannot be moved, so it is built under a name of its own and linked when it is whole.
  mkdirSync(cache, { recursive: true });
  const directory = mkdtempSync(`${link}.`);
  const prefix = join(directory, 'env');
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge'];
  for (const installer of ['micromamba', 'mamba', 'conda']) {
    try {
      await promisify(execFile)(installer, [...args, ...packages], { signal });
      symlinkSync(prefix, link, 'junction');
      return join(link, 'bin');
    } catch (error) {
      const { code, stderr } = error as { code?: string; stderr?: string };
      if (code === 'ENOENT') continue;
      rmSync(directory, { recursive: true, force: true });
      if (existsSync(link)) return join(link, 'bin');
      signal?.throwIfAborted();
      throw new SkegError('install-failed', `${installer} could not install ${packages.join(', ')}.`, {
        hint: stderr?.trim(),
        cause: error,
      });
    }
  }
  rmSync(directory, { recursive: true, force: true });
  return undefined;
}
