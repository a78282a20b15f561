import { isApiError, type ObjectRef } from '../client/index.ts';
import { isWorkload } from '../desired/kinds.ts';
import { concurrently } from '../plan/concurrently.ts';
import type { Removal } from '../plan/plan.ts';
import { whyNotDeletable } from '../plan/removals.ts';
import { Survey } from '../plan/survey.ts';
import { waitUntilGone } from '../readiness/index.ts';
import type { Run } from './run.ts';

/** Deletes the object with this uid and no other. With `podsFirst`, a workload stays until its pods have gone. */
export async function deleteObject(
  run: Run,
  ref: ObjectRef,
  uid: string | undefined,
  podsFirst: boolean,
): Promise<void> {
  await run.mayWrite();
  const propagation = podsFirst && isWorkload(ref) && ref.kind !== 'Pod' ? 'Foreground' : 'Background';
  await run.client.delete(ref, { uid, propagation, signal: run.signal }).catch((error) => {
    // The object that was meant has gone, and another has its name.
    if (!isApiError(error, 409) || !/UID/.test(error.serverMessage)) throw error;
  });
}

/** Deletes step by step, each after the one before has gone. `forget` is told of what is no longer the instance's. */
export async function prune(
  run: Run,
  removals: readonly Removal[],
  forget?: (removal: Removal) => void,
): Promise<void> {
  const { client, instance, signal } = run;
  const steps = new Map<number, Removal[]>();
  for (const removal of removals.filter(({ action }) => action === 'prune')) {
    if (!steps.get(removal.entry.step)?.push(removal)) steps.set(removal.entry.step, [removal]);
  }
  for (const step of steps.values()) {
    // Waiting may have taken minutes since the plan, so ownership is checked again.
    const survey = await Survey.take(
      client,
      instance,
      step.map(({ ref }) => ({ ref, whole: 'no' })),
      signal,
    );
    const deleted = await concurrently(step, async ({ ref, found, note }) => {
      const live = survey.listed(ref) ?? (await survey.fetch(ref));
      const reason = live && whyNotDeletable(live, instance, found?.uid);
      if (reason) run.emit({ type: 'kept', ref, reason });
      if (!live || reason) return [];
      if (!live.metadata.deletionTimestamp) await deleteObject(run, ref, found?.uid, run.waits);
      run.emit({ type: 'written', action: 'prune', ref, note });
      return [{ ...ref, uid: found?.uid }];
    });
    if (run.waits) await run.waiting((options) => waitUntilGone(client, deleted.flat(), options));
    for (const removal of step) forget?.(removal);
  }
  for (const { ref, keptBecause } of removals) if (keptBecause) run.emit({ type: 'kept', ref, reason: keptBecause });
}
