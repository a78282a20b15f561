import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient, KubeObject, ObjectType } from '@skeg/kube/client';

/** Keeps the objects of one kind as they should be. */
export interface Reconciler {
  readonly type: ObjectType;
  readonly fieldSelector?: string;
  /** Resolves with the milliseconds after which to look again although nothing has changed. */
  settle(object: KubeObject): Promise<number | undefined>;
  /** Called when an object is gone. */
  forget?(object: KubeObject): void;
}

interface Entry {
  object: KubeObject;
  /** Whether it has changed since `settle` last began. */
  stale: boolean;
  busy: boolean;
  timer?: NodeJS.Timeout;
}

const retryDelay = 500;

/** Calls the reconciler for each change until the signal is aborted: one call at a time for each object. */
export async function reconcile(client: KubeClient, reconciler: Reconciler, signal: AbortSignal): Promise<void> {
  const entries = new Map<string | undefined, Entry>();

  async function work(entry: Entry): Promise<void> {
    entry.stale = true;
    if (entry.busy) return;
    entry.busy = true;
    while (entry.stale && entries.has(entry.object.metadata.uid) && !signal.aborted) {
      entry.stale = false;
      clearTimeout(entry.timer);
      const delay = await reconciler.settle(entry.object).catch(() => retryDelay);
      if (delay !== undefined) entry.timer = setTimeout(work, Math.min(delay, 3_600_000), entry).unref();
    }
    entry.busy = false;
  }
  function changed(object: KubeObject): void {
    const entry = entries.get(object.metadata.uid) ?? { object, stale: true, busy: false };
    entry.object = object;
    entries.set(object.metadata.uid, entry);
    void work(entry);
  }
  function deleted(object: KubeObject): void {
    entries.delete(object.metadata.uid);
    reconciler.forget?.(object);
  }
  function listed(objects: readonly KubeObject[]): void {
    const present = new Set(objects.map(({ metadata }) => metadata.uid));
    for (const [uid, { object }] of entries) if (!present.has(uid)) deleted(object);
    objects.forEach(changed);
  }

  while (!signal.aborted) {
    try {
      for await (const event of client.watch(reconciler.type, { fieldSelector: reconciler.fieldSelector, signal })) {
        if (event.type === 'listed') listed(event.objects);
        else if (event.type === 'deleted') deleted(event.object);
        else changed(event.object);
      }
    } catch {
      // The supervisor notices if the API server has ended. Anything less passes.
      await sleep(retryDelay, undefined, { ref: false });
    }
  }
}
