import { startCluster } from '@skeg/testing';
import { afterAll, expect, test } from 'vitest';
import { eventually, sessionOf } from '#support/cluster.ts';

// A broken API stalls the deletion of every namespace, so the shared cluster is spared.
const cluster = await startCluster();
afterAll(() => cluster.stop());
const { client, skeg } = await sessionOf(cluster.kubeconfig);

const group = 'metrics.registry.example';
await client.create({
  apiVersion: 'apiregistration.k8s.io/v1',
  kind: 'APIService',
  metadata: { name: `v1.${group}` },
  spec: {
    group,
    version: 'v1',
    groupPriorityMinimum: 100,
    versionPriority: 100,
    service: { namespace: 'default', name: 'absent' },
  },
});
await eventually(async () => {
  await client.discovery.refresh();
  await expect(client.discovery.find({ apiVersion: `${group}/v1`, kind: 'Gauge' })).rejects.toThrow(group);
});

const manifest = (apiVersion: string, kind: string, name: string) =>
  `---\n${JSON.stringify({ apiVersion, kind, metadata: { name } })}\n`;
const exists = async (name: string) => (await client.get({ apiVersion: 'v1', kind: 'ConfigMap', name })) !== undefined;

test('an instance is installed, pruned, shown and deleted while an aggregated API is broken', async () => {
  for (const name of ['old', 'new']) {
    expect(await skeg(['apply', 'app', '-'], { input: manifest('v1', 'ConfigMap', name) })).toMatchObject({ code: 0 });
  }
  expect([await exists('old'), await exists('new')]).toEqual([false, true]);
  expect(await skeg(['status', 'app', '--check'])).toMatchObject({ code: 0 });
  expect(await skeg(['delete', 'app'])).toMatchObject({ code: 0 });
  expect(await exists('new')).toBe(false);
});

test('an instance that needs the broken API is refused by its name before any write', async () => {
  const input = manifest('v1', 'ConfigMap', 'beside') + manifest(`${group}/v1`, 'Gauge', 'load');
  expect(await skeg(['apply', 'needy', '-'], { input })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(group),
  });
  expect(await exists('beside')).toBe(false);
});
