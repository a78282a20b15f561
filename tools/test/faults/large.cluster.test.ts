import { expect, test } from 'vitest';
import { freshNamespace, kubeconfig } from '#support/cluster.ts';
import { liveLarge, type Shape } from '../../src/scale/large-instance.ts';

// Each step checks the cluster's content itself. `npm run bench -- scale` does the same with 10,000 objects.
async function live(shape: Shape) {
  const steps = [];
  for await (const step of liveLarge(kubeconfig, await freshNamespace(), shape)) steps.push(step);
  return steps;
}

test('an instance whose inventory outgrows its record applies, rolls back and deletes', {
  timeout: 300_000,
}, async () => {
  const [install, again] = await live({ objects: 800, bytesEach: 10, nameLength: 250 });
  // The record, what spilled from it, and the revision.
  expect(install.secrets).toBe(3);
  expect(again.requests).toBeLessThan(20);
});

test('an instance of 20 MB applies, rolls back and deletes', { timeout: 300_000 }, async () => {
  const [install] = await live({ objects: 40, bytesEach: 500_000, nameLength: 24 });
  expect(install.secrets).toBeGreaterThan(15);
});
