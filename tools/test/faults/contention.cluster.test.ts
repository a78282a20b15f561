import { describe, expect, test } from 'vitest';
import { client, eventually, freshNamespace } from '#support/cluster.ts';
import { App, type Step } from './app.ts';
import type { Exchange } from './proxy.ts';

const namespace = await freshNamespace();

const writesObject = ({ isWrite, url }: Exchange) => isWrite && /\/(deployments|jobs|configmaps)\//.test(url.pathname);

/** Starts a step, and resolves when the server has taken its first write of an object. The answer waits for `resume`. */
async function pausedAt(app: App, step: Step) {
  let paused = false;
  let resume = () => {};
  const resumed = new Promise<void>((resolve) => {
    resume = resolve;
  });
  const writes: string[] = [];
  const running = await app.start(step, {
    async intercept(exchange) {
      if (!writesObject(exchange)) return exchange.relay();
      writes.push(exchange.url.pathname);
      if (paused) return exchange.relay();
      await exchange.deliver();
      paused = true;
      await resumed;
      return exchange.relay();
    },
  });
  await eventually(() => expect(paused, running.output.stderr).toBe(true));
  return { ...running, resume, writes };
}

describe.concurrent('two runs at once', () => {
  test('the second says who holds the instance, and waits for its turn or gives up', async () => {
    const app = new App(namespace);
    const first = await pausedAt(app, 1);
    const holder = `process ${first.child.pid}`;
    const [patient, hasty] = await Promise.all([app.start(2), app.start('delete', { flags: ['--timeout', '1s'] })]);
    expect(await hasty.done).toMatchObject({ code: 1, stderr: expect.stringContaining(holder) });
    await eventually(() => expect(patient.output.stderr).toContain(holder));

    first.resume();
    expect(await Promise.all([first.done, patient.done])).toMatchObject([{ code: 0 }, { code: 0 }]);
    await app.expectAt(2);
  });

  test('of two that reach for the lock together, one goes wholly before the other', async () => {
    const app = new App(namespace);
    const arrived = new Set<number>();
    const order: (1 | 2)[] = [];
    const runs = ([1, 2] as const).map(async (version) => {
      const running = await app.start(version, {
        async intercept(exchange) {
          if (exchange.isWrite) await eventually(() => expect(arrived.add(version).size).toBe(2));
          if (writesObject(exchange) && order.at(-1) !== version) order.push(version);
          return exchange.relay();
        },
      });
      return running.done;
    });
    expect(await Promise.all(runs)).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(order).toHaveLength(2);
    await app.expectAt(order[1]);
  });

  test('a slow holder keeps its lock for longer than a dead one would', async () => {
    const app = new App(namespace);
    const first = await pausedAt(app, 1);
    const second = await (await app.start(2, { flags: ['--timeout', '12s'] })).done;
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('is locked by') });
    first.resume();
    expect(await first.done).toMatchObject({ code: 0 });
    await app.expectAt(1);
  });

  test('the lock of a holder that died on another machine frees itself within 15 s', async () => {
    const app = new App(namespace);
    const first = await pausedAt(app, 1);
    first.child.kill('SIGKILL');
    await first.done;
    const record = { apiVersion: 'v1', kind: 'Secret', namespace, name: `skeg.${app.name}` };
    const { annotations } = (await client.get(record)).metadata;
    const moved = JSON.stringify(annotations).replace((await app.record()).lock.machine ?? /$^/, 'elsewhere');
    await client.patch(record, 'merge', { metadata: { annotations: JSON.parse(moved) } });

    const { stderr } = await app.reach(2, { flags: ['--timeout', '15s'] });
    expect(stderr).toContain(`process ${first.child.pid}`);
  });

  test('a holder that wakes from a suspend after another took over writes no more', async ({ onTestFinished }) => {
    const app = new App(namespace);
    const first = await pausedAt(app, 1);
    onTestFinished(() => void first.child.kill('SIGKILL'));
    first.child.kill('SIGSTOP');
    first.resume();
    await app.reach(2);

    first.writes.length = 0;
    first.child.kill('SIGCONT');
    expect(await first.done).toMatchObject({ code: 1, stderr: expect.stringContaining('lost its lock') });
    expect(first.writes).toEqual([]);
    await app.expectAt(2);
  });
});

describe.concurrent('Ctrl-C', () => {
  async function expectCleanStop(app: App, { child, done }) {
    child.kill('SIGINT');
    const { code, stderr } = await done;
    expect([code, stderr]).toEqual([130, expect.stringMatching(/Interrupted\.\n$/)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect((await app.record()).lock).toBeUndefined();
  }

  test.each<Step>([2, 'delete'])(
    'during a write of the step %s frees the lock, and the next run finishes',
    async (step) => {
      const app = new App(namespace);
      await app.reach(1);
      await expectCleanStop(app, await pausedAt(app, step));
      await app.reach(step);
    },
  );

  test('during the wait for a rollout does not record it as deployed', async () => {
    const app = new App(namespace);
    const running = await app.start(1, { fate: 'never-ready' });
    const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: app.name };
    await eventually(async () => expect(await client.get(deployment)).toMatchObject({ status: { replicas: 1 } }));
    await expectCleanStop(app, running);
    expect((await app.record()).history.at(-1).status).not.toBe('deployed');
    await app.reach(1);
  });
});
