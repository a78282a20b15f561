import type { Manifest } from '@skeg/core';

/** A chart's objects with Helm's annotations put in Skeg's terms. One that can never run is `undefined`. */
export interface Translated {
  readonly objects: readonly (Manifest | undefined)[];
  /** What is unsupported, by the index of its object. */
  readonly warnings: readonly { readonly index: number; readonly message: string }[];
}

interface Hook {
  readonly index: number;
  readonly object: Manifest;
  readonly phase: 'pre' | 'post' | 'test';
  readonly occasions: readonly string[];
  readonly weight: number;
}

const occasions = ['install', 'upgrade', 'rollback'];
// From -1000 down, a stage comes before the chart's own configuration and accounts, as Helm's hooks do.
const firstOrder = { pre: -100_000, post: 1000, test: 100_000 };

function listIn({ metadata }: Manifest, annotation: string): string[] {
  return String(metadata.annotations?.[`helm.sh/${annotation}`] ?? '')
    .split(',')
    .flatMap((word) => word.trim().toLowerCase() || []);
}

function runsToCompletion({ apiVersion, kind }: Manifest): boolean {
  return (kind === 'Job' && apiVersion.startsWith('batch/')) || (kind === 'Pod' && apiVersion === 'v1');
}

/** Maps hooks to stages, and `helm.sh/resource-policy` to pruning. `installed` says which event is at hand. */
export function translateHooks(rendered: readonly Manifest[], installed: boolean): Translated {
  const objects: (Manifest | undefined)[] = [...rendered];
  const warnings: { index: number; message: string }[] = [];
  const annotate = (index: number, options: Record<string, string | false>) => {
    const object = objects[index] as Manifest;
    const added = Object.entries(options).flatMap(([name, value]) => (value ? [[`skeg.dev/${name}`, value]] : []));
    // The chart's author, or its user, has the last word.
    const annotations = { ...Object.fromEntries(added), ...object.metadata.annotations };
    objects[index] = { ...object, metadata: { ...object.metadata, annotations } };
  };

  const hooks: Hook[] = [];
  for (const [index, object] of rendered.entries()) {
    const warn = (message: string) => warnings.push({ index, message });
    if (listIn(object, 'resource-policy').includes('keep')) annotate(index, { prune: 'false' });
    const events = listIn(object, 'hook').map((event) => (event === 'test-success' ? 'test' : event));
    if (events.length === 0) continue;
    const on = (phase: string) => occasions.filter((occasion) => events.includes(`${phase}-${occasion}`));
    const now = installed ? 'upgrade' : 'install';
    // An object has one stage. Where its events ask for both, the one at hand decides.
    const phase =
      (['pre', 'post'] as const).find((name) => on(name).includes(now)) ??
      (['pre', 'post'] as const).find((name) => on(name).length > 0) ??
      (events.includes('test') ? 'test' : undefined);
    const missed = events.filter((event) => {
      const [when, occasion = ''] = event.split('-');
      if (occasion === 'install' || occasion === 'upgrade') return when === 'post' && on('pre').includes(occasion);
      return when !== phase || occasion === 'delete';
    });
    if (missed.length > 0) {
      const outcome = phase ? 'it does not run then' : 'it is left out';
      warn(`Skeg cannot run it on ${missed.join(' or ')}, so ${outcome}.`);
    }
    if (!phase) {
      objects[index] = undefined;
      continue;
    }
    if (listIn(object, 'hook-delete-policy').includes('hook-failed') && runsToCompletion(object)) {
      warn('hook-failed is not supported, so if it fails it stays until it runs again.');
    }
    const [weight = ''] = listIn(object, 'hook-weight');
    hooks.push({ index, object, phase, occasions: on(phase), weight: /^[-+]?\d+$/.test(weight) ? Number(weight) : 0 });
  }

  for (const phase of ['pre', 'post', 'test'] as const) {
    let step = 0;
    let previous: Hook | undefined;
    for (const hook of hooks.filter((one) => one.phase === phase).sort(inHelmsOrder)) {
      const { index, object } = hook;
      const runnable = runsToCompletion(object);
      // Helm runs one hook at a time. Those that need no waiting can share a stage.
      if (runnable || previous?.weight !== hook.weight) step++;
      previous = hook;
      const staged = !(phase === 'test' && runnable);
      const kept =
        object.metadata.annotations?.['skeg.dev/prune'] === 'false' ||
        listIn(object, 'resource-policy').includes('keep');
      const holdsData = /^(CustomResourceDefinition|Namespace|PersistentVolume(Claim)?)$/.test(object.kind);
      const deleted = listIn(object, 'hook-delete-policy').includes('hook-succeeded');
      if (deleted && (kept || holdsData)) warnings.push({ index, message: 'it is kept in spite of hook-succeeded.' });
      annotate(index, {
        stage: staged && `${phase}-hook-${step}`,
        'stage-order': staged && String(firstOrder[phase] + step),
        'only-on': hook.occasions.join(),
        test: !staged && 'true',
        rerun: runnable && staged && 'true',
        force: !runnable && !holdsData && 'true',
        'delete-after-success': deleted && !kept && !holdsData && 'true',
      });
    }
  }
  return { objects, warnings };
}

/** By weight and then name, except that a Job comes after the account or the script that has its weight. */
function inHelmsOrder(a: Hook, b: Hook): number {
  const [first, second] = [a.object.metadata.name, b.object.metadata.name];
  const waits = Number(runsToCompletion(a.object)) - Number(runsToCompletion(b.object));
  return a.weight - b.weight || waits || Number(first > second) - Number(first < second);
}

/** Whether an object, as Helm renders it, is only for `helm test`. */
export function isTest(object: Manifest): boolean {
  const events = listIn(object, 'hook');
  return events.length > 0 && events.every((event) => event.startsWith('test'));
}

/** Whether a translated object is applied on an install or an upgrade. */
export function runsOn({ metadata }: Manifest, occasion: string): boolean {
  return metadata.annotations?.['skeg.dev/only-on']?.includes(occasion) ?? true;
}
