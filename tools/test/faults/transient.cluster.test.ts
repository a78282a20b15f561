import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { client, eventually, freshNamespace } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';
import { App } from './app.ts';
import { dice, type Fault, faults, storm } from './faults.ts';
import type { Exchange } from './proxy.ts';

const namespace = await freshNamespace();
const seeds = process.env.SKEG_TEST_SEEDS?.split(',').map(Number) ?? [1, 2];

async function wholeLife(app: App, options) {
  for (const step of [1, 2, 'delete'] as const) await app.reach(step, options);
}

describe.concurrent('an install, an upgrade and a delete', { timeout: 400_000 }, () => {
  test.each(seeds)('survive faults in a quarter of their requests, seed %i', async (seed) => {
    const app = new App(namespace);
    const struck: Fault[] = [];
    await wholeLife(app, { intercept: storm(dice(seed, app.name), 0.25, struck) });
    expect(new Set(struck).size).toBeGreaterThan(3);
  });

  test('survive losing the answer to each write once', async () => {
    const lost = new Set<string>();
    const intercept = (exchange: Exchange) => {
      const request = `${exchange.method} ${exchange.url.pathname}`;
      if (!exchange.isWrite || lost.delete(request)) return exchange.relay();
      lost.add(request);
      return faults['reset after the server acted'](exchange);
    };
    await wholeLife(new App(namespace), { intercept });
  });
});

describe.concurrent('an apply', () => {
  test('waits as long as Retry-After asks', async () => {
    const attempts: number[] = [];
    await new App(namespace).reach(1, {
      intercept(exchange) {
        const throttled = exchange.isWrite && exchange.url.pathname.includes('/deployments/');
        if (throttled && attempts.push(performance.now()) === 1) return exchange.refuse(429, { 'retry-after': '2' });
        return exchange.relay();
      },
    });
    expect(attempts[1] - attempts[0]).toBeGreaterThan(1900);
  });

  test('sees a rollout end that happened while its watch had expired', async () => {
    const app = new App(namespace);
    const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: app.name };
    let expired = 0;
    await app.reach(1, {
      fate: 'never-ready',
      async intercept(exchange) {
        if (!exchange.isWatch || !exchange.url.pathname.endsWith('/deployments')) return exchange.relay();
        expired++;
        const selection = { namespace, labelSelector: `app=${app.name}` };
        await eventually(async () => {
          const [pod] = await client.list({ apiVersion: 'v1', kind: 'Pod' }, selection);
          const annotations = { 'simulate.skeg.dev/fate': 'ready' };
          await client.patch({ ...pod, ...pod.metadata }, 'merge', { metadata: { annotations } });
          expect(await client.get(deployment)).toMatchObject({ status: { availableReplicas: 1 } });
        });
        // The real server answers that this is too old.
        exchange.url.searchParams.set('resourceVersion', '1');
        return exchange.relay();
      },
    });
    expect(expired).toBeGreaterThan(0);
  });

  test.each(['an exec plugin', 'a token file'])('goes on when its token from %s expires, twice', async (source) => {
    const tokenFile = join(directoryWith({ token: 'token-0' }), 'token');
    const apiVersion = 'client.authentication.k8s.io/v1';
    const plugin = `console.log(JSON.stringify({ apiVersion: '${apiVersion}', kind: 'ExecCredential',
      status: { token: fs.readFileSync(process.argv[1], 'utf8') } }))`;
    const exec = { apiVersion, command: process.execPath, args: ['-e', plugin, tokenFile], interactiveMode: 'Never' };
    let [writes, generation, rejected] = [0, 0, 0];
    await new App(namespace).reach(1, {
      user: source === 'a token file' ? { tokenFile } : { exec },
      intercept(exchange) {
        if (exchange.token !== `token-${generation}`) {
          rejected++;
          return exchange.refuse(401);
        }
        if (exchange.isWrite && [2, 7].includes(++writes)) writeFileSync(tokenFile, `token-${++generation}`);
        return exchange.relay();
      },
    });
    expect(rejected).toBeGreaterThanOrEqual(2);
  });
});
