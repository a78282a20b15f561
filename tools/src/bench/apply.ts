import { strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from '@skeg/testing';
import { program } from '../programs.ts';
import { auditedUser } from '../users.ts';
import { writeChart, writeModule } from './workload/apps.ts';
import { inScratch, type Line, median, printTable, skeg, timed } from './workload/measure.ts';

const steps = [
  { name: 'first install', revision: 'a' },
  { name: 'no change', revision: 'a' },
  { name: 'one change', revision: 'b' },
] as const;
const sizes = [
  { apps: 5, rounds: 5 },
  { apps: 250, rounds: 1 },
] as const;

/** Times `skeg apply` beside `helm upgrade --install` and `kubectl apply --server-side`, on a new local cluster. */
export default async function benchApply(): Promise<void> {
  const [helm, kubectl] = [await program('helm'), await program('kubectl')];
  const cluster = await startCluster();
  await inScratch(async (directory) => {
    const user = await auditedUser(cluster.kubeconfig);
    const env = {
      KUBECONFIG: user.kubeconfig,
      SKEG_CACHE_DIR: join(directory, 'cache'),
      KUBECACHEDIR: join(directory, 'kube'),
    };
    const module = writeModule(directory);
    const chart = writeChart(directory, (await timed(skeg('build', 'bench', module, '--set', 'apps=1'), env)).stdout);
    const manifests = join(directory, 'objects.yaml');
    const tools: Record<string, (flags: string[]) => Promise<Line>> = {
      skeg: async (flags) => skeg('apply', 'bench', module, ...flags),
      helm: async (flags) => [helm, 'upgrade', '--install', 'bench', chart, ...flags],
      kubectl: async (flags) => {
        writeFileSync(manifests, (await timed(skeg('build', 'bench', module, ...flags), env)).stdout);
        return [kubectl, 'apply', '--server-side', '-f', manifests];
      },
    };

    const rows = [['Work', ...Object.keys(tools)]];
    for (const { apps, rounds } of sizes) {
      const samples = new Map<string, { seconds: number; requests: number; writes: number }[]>();
      for (let round = 0; round < rounds; round++) {
        for (const [tool, lineFor] of Object.entries(tools)) {
          const namespace = `${tool}-${apps}-${round}`;
          await timed([kubectl, 'create', 'namespace', namespace], env);
          for (const { name, revision } of steps) {
            const line = await lineFor(['-n', namespace, '--set', `apps=${apps}`, '--set', `revision=${revision}`]);
            user.reset();
            const { seconds } = await timed(line, env);
            const sample = { seconds, requests: user.requests().length, writes: user.writes().length };
            samples.set(tool + name, [...(samples.get(tool + name) ?? []), sample]);
          }
          const listed = await timed([kubectl, 'get', 'sa,cm,svc,deploy', '-n', namespace, '-o', 'name'], env);
          strictEqual(listed.stdout.match(/\/app-\d+$/gm)?.length, apps * 4);
        }
      }
      for (const { name } of steps) {
        const cells = Object.keys(tools).map((tool) => {
          const of = (figure: 'seconds' | 'requests' | 'writes') =>
            median((samples.get(tool + name) ?? []).map((sample) => sample[figure]));
          return `${of('seconds').toFixed(2)} s, ${of('requests')} requests, ${of('writes')} writes`;
        });
        rows.push([`${name}, ${apps * 4} objects${rounds > 1 ? ` (median of ${rounds})` : ''}`, ...cells]);
      }
    }
    printTable('Applying', rows);
  }).finally(() => cluster.stop());
}
