import { run } from './cli.ts';

/** The command lines of the running processes that mention this text, such as a directory of the test's own. */
export async function processesWith(text: string): Promise<string[]> {
  const { stdout } = await run('ps', ['-A', '-ww', '-o', 'args']);
  return stdout.split('\n').filter((line) => line.includes(text));
}
