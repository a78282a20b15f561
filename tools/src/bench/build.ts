import { deepStrictEqual } from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocuments } from '@skeg/engine/documents';
import { program } from '../programs.ts';
import { writeChart, writeModule } from './workload/apps.ts';
import { inScratch, type Line, median, printTable, skeg, timed } from './workload/measure.ts';

const rounds = 7;

function objectsIn(text: string): Map<string, unknown> {
  const objects = parseDocuments({ file: 'output', text }).map(
    ({ data }) => data as { kind: string; metadata: { name: string } },
  );
  return new Map(objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));
}

/** Times `skeg build` beside `helm template` and `kubectl kustomize`, and checks that all give the same objects. */
export default async function benchBuild(): Promise<void> {
  const [helm, kubectl] = [await program('helm'), await program('kubectl')];
  await inScratch(async (directory) => {
    const [env, cold] = [{ SKEG_CACHE_DIR: join(directory, 'cache') }, { SKEG_CACHE_DIR: join(directory, 'cold') }];
    const module = writeModule(directory);
    const chart = writeChart(directory, (await timed(skeg('build', 'bench', module, '--set', 'apps=1'), env)).stdout);
    writeFileSync(join(directory, 'kustomization.yaml'), 'resources: [objects.yaml]\n');

    const rows = [['Objects', 'skeg build', 'skeg build, empty cache', 'helm template', 'kubectl kustomize']];
    for (const apps of [25, 250]) {
      const samples: number[][] = [[], [], [], []];
      for (let round = 0; round < rounds; round++) {
        const values = ['--set', `apps=${apps}`, '--set', `revision=r${round}`];
        const build = skeg('build', 'bench', module, ...values);
        const ours = await timed(build, env);
        writeFileSync(join(directory, 'objects.yaml'), ours.stdout);
        rmSync(cold.SKEG_CACHE_DIR, { recursive: true, force: true });
        const peers: Line[] = [
          build,
          [helm, 'template', 'bench', chart, '-n', 'default', ...values],
          [kubectl, 'kustomize', directory],
        ];
        samples[0]?.push(ours.seconds);
        for (const [index, line] of peers.entries()) {
          const theirs = await timed(line, cold);
          if (round === 0) deepStrictEqual(objectsIn(theirs.stdout), objectsIn(ours.stdout));
          samples[index + 1]?.push(theirs.seconds);
        }
      }
      rows.push([`${apps * 4}`, ...samples.map((seconds) => `${median(seconds).toFixed(2)} s`)]);
    }
    printTable(`Rendering with new values, median of ${rounds}`, rows);
  });
}
