import { createInterface } from 'node:readline/promises';
import { describeRef, type Target } from '@skeg/kube/client';
import { type Change, noteOn } from '@skeg/kube/plan';
import { log, paint } from './output.ts';
import { printable } from './printable.ts';
import { table } from './table.ts';

// Whatever deletes is listed in full.
const mostListed = 30;
const colours = { create: 'green', update: 'yellow', replace: 'magenta', prune: 'red', none: 'dim' } as const;

/** Whether there is a person to ask. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Shows where a command is about to act and what it will do, and asks. Anything but yes is no. */
export async function confirmChanges(
  { cluster, context, server }: Target,
  instance: { readonly name: string; readonly namespace: string },
  changes: readonly Change[],
  question: string,
  signal: AbortSignal,
): Promise<boolean> {
  const place = [
    ['Cluster:', `${cluster} (${server})`],
    ['Context:', context],
    ['Instance:', `${instance.name} in the namespace ${instance.namespace}`],
  ];
  log(table(place.map((row) => row.map(printable))));
  const acted = changes.filter(({ action }) => action !== 'none');
  const listed = acted.filter(({ action }, index) => index < mostListed || action === 'prune' || action === 'replace');
  for (const change of listed) {
    const note = noteOn(change);
    log(
      `${paint(colours[change.action], change.action.padEnd(9))} ${printable(describeRef(change.ref) + (note ? ` (${note})` : ''))}`,
    );
  }
  if (listed.length < acted.length) log(`and ${acted.length - listed.length} more to create or update`);

  // The terminal's own line mode leaves Ctrl-C a signal.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`\n${question} [y/N] `);
  try {
    const answer = await new Promise<string>((resolve, reject) => {
      if (process.stdin.readableEnded) resolve('');
      lines.on('close', () => resolve(''));
      lines.question('', { signal }).then(resolve, reject);
    });
    return /^y(es)?$/i.test(answer.trim());
  } finally {
    lines.close();
  }
}
