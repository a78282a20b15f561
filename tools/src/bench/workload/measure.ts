import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cliPath } from '../../workspace.ts';

/** A program and its arguments. */
export type Line = readonly [file: string, ...args: string[]];

/** The command line of the built CLI. */
export function skeg(...args: string[]): Line {
  return [process.execPath, cliPath, ...args];
}

/** Runs a whole process, which must succeed, and returns its output and its seconds. */
export async function timed(
  [file, ...args]: Line,
  env: NodeJS.ProcessEnv,
): Promise<{ seconds: number; stdout: string }> {
  const started = performance.now();
  const { stdout } = await promisify(execFile)(file, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 29 });
  return { seconds: (performance.now() - started) / 1000, stdout };
}

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** Prints a Markdown table under a title that names the machine. */
export function printTable(title: string, [header = [], ...rows]: readonly (readonly string[])[]): void {
  console.log(`\n${title} (${cpus().length} cores, ${cpus()[0]?.model.trim()}, Node ${process.versions.node})\n`);
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}

/** Lends a directory for the length of some work. */
export async function inScratch<Result>(work: (directory: string) => Promise<Result>): Promise<Result> {
  const directory = mkdtempSync(join(tmpdir(), 'skeg-bench-'));
  return work(directory).finally(() => rmSync(directory, { recursive: true, force: true }));
}
