import { expect, test } from 'vitest';
import { freshNamespace } from '#support/cluster.ts';
import { App, type Step } from './app.ts';
import { cutAfterWrite, dice } from './faults.ts';

const seed = 20261225;
const namespace = await freshNamespace();

// What is killed, and what is run next. Each starts where the one before has ended, which spares the runs to set it up.
const story: Record<string, [killed: Step, next: Step]> = {
  'an install, then a delete': [1, 'delete'],
  'an install, then the same apply': [1, 1],
  'an upgrade, then the old version': [2, 1],
  'an upgrade, then the same apply': [2, 2],
  'a delete, then another': ['delete', 'delete'],
};

/** Returns false if the step had ended before it came to a write of this number. */
async function killAt(write: number, app: App, step: Step): Promise<boolean> {
  const intercept = cutAfterWrite(write, dice(seed, app.name), () => running.child.kill('SIGKILL'));
  const running = await app.start(step, { intercept });
  const { code, stderr } = await running.done;
  expect([0, null], stderr).toContain(code);
  return code === null;
}

/** Takes a new instance through the story. Returns the chapters in which there was such a write to kill it at. */
async function tell(write: number): Promise<string[]> {
  const app = new App(namespace);
  const cut: string[] = [];
  for (const [chapter, [killed, next]] of Object.entries(story)) {
    try {
      if (await killAt(write, app, killed)) cut.push(chapter);
      await app.reach(next, { flags: next === 'delete' ? ['--ignore-not-found'] : [] });
    } catch (cause) {
      throw new Error(`After a kill at write ${write} of ${chapter}`, { cause });
    }
  }
  return cut;
}

const title = 'after a kill at any write of an install, an upgrade or a delete, the next run converges with no orphan';
test(title, { timeout: 900_000 }, async () => {
  const together = 13;
  const cuts = await Promise.all(Array.from({ length: together }, (_, index) => tell(index + 1)));
  // It goes on until no run has that many writes. A slow run has more, because it renews its lock.
  while (cuts.at(-1)?.length) cuts.push(await tell(cuts.length + 1));
  // Every step writes five objects and, several times, its record.
  expect(cuts[7]).toEqual(Object.keys(story));
});
