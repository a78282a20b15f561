import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';

/** Asks on the terminal for something that must not be shown as it is typed. */
export async function askSecret(prompt: string, signal: AbortSignal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  // Echo is off by now, so nothing typed in answer to the prompt can appear.
  process.stderr.write(prompt);
  try {
    return await new Promise((resolve, reject) => {
      // In raw mode Ctrl-C is a key, not a signal.
      lines.on('SIGINT', () => process.emit('SIGINT'));
      lines.on('close', () => resolve(''));
      lines.question('', { signal }).then(resolve, reject);
    });
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}
