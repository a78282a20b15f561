import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { layoutOf, startCluster } from '@skeg/testing/cluster';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    kubeconfig: string;
  }
}

/** Gives all cluster tests one cluster: a new one, or the one of `SKEG_TEST_KUBECONFIG=$(skeg dev up)`. */
export default async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  const running = process.env.SKEG_TEST_KUBECONFIG;
  if (!running) {
    const cluster = await startCluster();
    project.provide('kubeconfig', cluster.kubeconfig);
    return cluster.stop;
  }
  // Tests create and delete freely, so no other cluster will do.
  const layout = layoutOf(dirname(resolve(running)));
  if (!existsSync(layout.lease)) throw new Error(`SKEG_TEST_KUBECONFIG: ${running} is not from "skeg dev up".`);
  project.provide('kubeconfig', layout.kubeconfig);
  return undefined;
}
