import { createHash } from 'node:crypto';
import { chmodSync, createWriteStream, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { TestingError } from '../error.ts';

/** A program as its project publishes it. */
export interface Release {
  readonly url: string;
  /** A file with one SHA-256 digest, or with a line of `DIGEST  NAME` for each file of the release. */
  readonly checksums: string;
  /** The program's path inside the download, if that is an archive. */
  readonly member?: string;
}

/** Downloads a program to `target` unless it is there. It appears whole and verified, or not at all. */
export async function downloadProgram(release: Release, target: string, signal?: AbortSignal): Promise<void> {
  if (existsSync(target)) return;
  mkdirSync(dirname(target), { recursive: true });
  const scratch = mkdtempSync(`${target}.`);
  try {
    const expected = digestFor(release, await (await get(release.checksums, signal)).text());
    let file = join(scratch, 'download');
    const actual = await save(await get(release.url, signal), file);
    if (actual !== expected) {
      throw new TestingError('checksum-mismatch', `${release.url} has the SHA-256 ${actual}, not ${expected}.`, {
        hint: 'The download was discarded. Try again, and check for a proxy that alters it.',
      });
    }
    if (release.member) {
      const { extract } = await import('tar');
      await extract({ file, cwd: scratch, strict: true }, [release.member]);
      file = join(scratch, release.member);
    }
    chmodSync(file, 0o755);
    renameSync(file, target);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof TestingError) throw error;
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new TestingError('install-failed', `Could not download ${release.url}: ${message}`, {
      hint: 'Install micromamba, or put the program on PATH or in the directory that KUBEBUILDER_ASSETS names.',
      cause: error,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function get(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${url} answered ${response.status}`);
}

async function save(response: Response, file: string): Promise<string> {
  const hash = createHash('sha256');
  const body = Readable.fromWeb(response.body as ReadableStream).on('data', (chunk) => hash.update(chunk));
  await pipeline(body, createWriteStream(file));
  return hash.digest('hex');
}

function digestFor(release: Release, checksums: string): string {
  const name = release.url.split('/').at(-1);
  for (const [, digest, file] of checksums.matchAll(/^([0-9a-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gm)) {
    if (digest && (file === undefined || file === name)) return digest;
  }
  throw new Error(`${release.checksums} has no checksum for it`);
}
