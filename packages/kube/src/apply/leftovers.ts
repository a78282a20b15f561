import { type KubeClient, refOf } from '../client/index.ts';
import { holdsData, isStatefulSet, isVolume } from '../desired/kinds.ts';
import { findApplied } from '../plan/applied.ts';
import { concurrently } from '../plan/concurrently.ts';
import type { Removal } from '../plan/plan.ts';
import { planRemovals } from '../plan/removals.ts';
import { Survey } from '../plan/survey.ts';
import type { Instance } from '../record/index.ts';

/**
 * Plans deleting the data that an instance without a record has left, such as the claims that an earlier delete kept.
 * Every kind is searched by label, so that a Namespace or CRD does not take with it an object that was meant to stay.
 */
export async function planLeftovers(client: KubeClient, instance: Instance, signal?: AbortSignal): Promise<Removal[]> {
  const applied = await findApplied(client, { instance, home: instance.namespace, signal });
  const survey = await Survey.take(client, instance, [], signal);
  const whole = await concurrently(
    applied,
    async (object) => (isStatefulSet(object) && (await survey.whole(refOf(object)))) || object,
  );
  const entries = whole
    .filter(holdsData)
    .map((object) => ({ ...refOf(object), step: isStatefulSet(object) ? 2 : isVolume(object) ? 1 : 0 }));
  const staying = whole.filter((object) => !holdsData(object)).map(refOf);
  return planRemovals(client, instance, entries, survey, { allowDataLoss: true, staying, signal });
}
