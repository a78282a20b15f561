import { startCluster } from '@skeg/testing/cluster';
import { liveLarge, type Shape } from '../scale/large-instance.ts';

const shapes: Readonly<Record<string, Shape>> = {
  '10,000 objects': { objects: 10_000, bytesEach: 200, nameLength: 24 },
  '20 MB': { objects: 40, bytesEach: 500_000, nameLength: 24 },
};

/** Times the life of two large instances, and fails unless each step leaves exactly the right objects. */
export default async function scale(): Promise<void> {
  const cluster = await startCluster();
  try {
    console.log('| Instance | Step | Time | Peak memory | Requests | Writes | Record Secrets |');
    console.log('|---|---|--:|--:|--:|--:|--:|');
    for (const [title, shape] of Object.entries(shapes)) {
      for await (const row of liveLarge(cluster.kubeconfig, 'scale', shape)) {
        const cost = [`${row.seconds.toFixed(1)} s`, `${Math.round(row.megabytes)} MiB`];
        console.log(`| ${[title, row.step, ...cost, row.requests, row.writes, row.secrets].join(' | ')} |`);
      }
    }
  } finally {
    await cluster.stop();
  }
}
