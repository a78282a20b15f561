import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cliPath } from './workspace.ts';

/** A run of the built CLI that succeeded. */
export interface SkegRun {
  readonly stdout: string;
  readonly seconds: number;
  /** The CLI process's peak resident memory. */
  readonly megabytes: number;
}

const reportMemory = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs the built CLI against a cluster. If it fails, the error has its last lines. */
export async function runSkeg(kubeconfig: string, args: readonly string[]): Promise<SkegRun> {
  const started = performance.now();
  const options = { env: { ...process.env, KUBECONFIG: kubeconfig }, maxBuffer: 2 ** 28 };
  const linesOf = (text: string): string[] => text.trimEnd().split('\n');
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--import', reportMemory, cliPath, ...args],
    options,
  ).catch((error: { stderr?: string }) => {
    throw new Error([`skeg ${args.join(' ')} failed:`, ...linesOf(error.stderr ?? '').slice(-20, -1)].join('\n'));
  });
  return { stdout, seconds: (performance.now() - started) / 1000, megabytes: Number(linesOf(stderr).at(-1)) / 1024 };
}
