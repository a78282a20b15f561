import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory } from '@skeg/oci/cache';

const mostEntries = 100;
const checksumSize = 32;

function directory(): string {
  return join(cacheDirectory(), 'compiled');
}

function checksum(bytes: Uint8Array): Buffer {
  return createHash('sha256').update(bytes).digest();
}

/** Compiled library code from an earlier run, if it is there and whole. Authors' code and values are never kept. */
export function readCached(key: string): Buffer | undefined {
  try {
    const entry = readFileSync(join(directory(), key));
    const content = entry.subarray(checksumSize);
    return checksum(content).equals(entry.subarray(0, checksumSize)) ? content : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps an entry and drops the oldest ones. The cache only saves time, so one that cannot be written is no error. */
export function writeCached(key: string, content: Uint8Array): void {
  try {
    mkdirSync(directory(), { recursive: true, mode: 0o700 });
    const temporary = join(directory(), randomUUID());
    writeFileSync(temporary, Buffer.concat([checksum(content), content]));
    renameSync(temporary, join(directory(), key));

    const entries = readdirSync(directory()).map((name) => join(directory(), name));
    const newestFirst = entries.map((path) => ({ path, time: statSync(path).mtimeMs })).sort((a, b) => b.time - a.time);
    for (const { path } of newestFirst.slice(mostEntries)) rmSync(path);
  } catch {}
}
