import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { cliPath, root } from '../../src/workspace.ts';

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

export interface Outcome {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  /** What it has printed so far. */
  output: Outcome;
  done: Promise<Outcome>;
}

const scratch = join(root, 'node_modules', '.cache', 'skeg-tests');

/** Starts a program that can see neither the developer's cluster nor their credentials or cache. */
export function start(file: string, args: readonly string[], options: RunOptions = {}): Running {
  const env = {
    ...process.env,
    KUBECONFIG: join(scratch, 'no-kubeconfig'),
    KUBERNETES_SERVICE_HOST: undefined,
    DOCKER_CONFIG: join(scratch, 'docker'),
    SKEG_CACHE_DIR: join(scratch, 'cache'),
    XDG_CONFIG_HOME: join(scratch, 'config'),
    SKEG_TRUST_POLICY: undefined,
    FORCE_COLOR: undefined,
    ...options.env,
  };
  const child = spawn(file, args, { cwd: options.cwd, env });
  const output: Outcome = { code: null, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  // A program may refuse its input before it has read it all.
  child.stdin.on('error', () => {}).end(options.input);
  const done = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ ...output, code }));
  });
  return { child, output, done };
}

/** Runs a program to its end. */
export function run(file: string, args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return start(file, args, options).done;
}

/** Starts the built CLI. */
export function startSkeg(args: readonly string[], options?: RunOptions): Running {
  // Tests reach only servers of their own, and reading a bundle of certificates doubles the time that Node takes to start.
  const env = { NODE_EXTRA_CA_CERTS: undefined, ...options?.env };
  return start(process.execPath, [cliPath, ...args], { ...options, env });
}

/** Runs the built CLI to its end. */
export function skeg(args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return startSkeg(args, options).done;
}
