import { groupKindOf, isApiError, type KubeClient, type KubeObject, type ObjectType, refOf } from '../client/index.ts';
import { holdsData, isStatefulSet, isVolume } from '../desired/kinds.ts';
import { isSkegs } from '../fields/managers.ts';
import { concurrently } from '../plan/concurrently.ts';
import type { Removal } from '../plan/plan.ts';
import { planRemovals } from '../plan/removals.ts';
import { Survey } from '../plan/survey.ts';
import { type Instance, ownerLabels, selectorFor } from '../record/index.ts';

/**
 * Plans deleting the data that an instance without a record has left, such as the claims that an earlier delete kept.
 * Every kind is searched by label, so that a Namespace or CRD does not take with it an object that was meant to stay.
 */
export async function planLeftovers(client: KubeClient, instance: Instance, signal?: AbortSignal): Promise<Removal[]> {
  const listable = (await client.discovery.all({ signal })).filter(({ verbs }) => verbs.includes('list'));
  const types = [...new Map(listable.toReversed().map((type) => [groupKindOf(type), type])).values()];
  const labelSelector = selectorFor(ownerLabels(instance));
  const list = (type: ObjectType, namespace?: string): Promise<KubeObject[]> =>
    client.list(type, { namespace, labelSelector, metadataOnly: true, signal }).catch((error) => {
      if (!isApiError(error, 403, 404, 405)) throw error;
      return namespace === undefined && error.status === 403 ? list(type, instance.namespace) : [];
    });
  // Controllers copy labels, as from a Service to its Endpoints.
  const applied = (await concurrently(types, (type) => list(type)))
    .flat()
    .filter(({ metadata }) => metadata.managedFields?.some(isSkegs));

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
