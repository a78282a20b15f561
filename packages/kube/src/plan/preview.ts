import { isApiError, isMap, type KubeClient, type KubeObject, textAt } from '../client/index.ts';
import { isSkegs, managedBy } from '../fields/managers.ts';
import { omit, union } from '../fields/set.ts';
import type { UpdateRequest } from './request.ts';

/** The object as the server would store it after an update. Nothing is written. */
export async function preview(
  client: KubeClient,
  live: KubeObject,
  { body, takeOver }: UpdateRequest,
  signal?: AbortSignal,
): Promise<KubeObject> {
  const options = { dryRun: true, signal };
  const applying = client.apply(body, { ...options, force: true });
  if (!takeOver) return applying;

  // A dry run cannot follow a change of managers. So the fields are removed here, and the server defaults and checks.
  const { managers, fields } = takeOver;
  let result: unknown;
  try {
    const applied = await applying;
    const kept = managedBy(applied, (entry) => !managers(entry));
    result = omit(applied, union(managedBy(applied, managers), fields), kept);
  } catch (error) {
    // The fields that are to go may be the very ones in the way.
    if (!isApiError(error, 422)) throw error;
    const replaced = managedBy(live, (entry) => isSkegs(entry) || managers(entry));
    const kept = managedBy(live, (entry) => !isSkegs(entry) && !managers(entry));
    result = overlay(omit(live, union(replaced, fields), kept), body);
  }
  const { metadata, ...rest } = result as KubeObject;
  return client.replace({ ...rest, metadata: { ...metadata, managedFields: undefined } }, options);
}

/** One value laid over another. List items are matched by name, and a list without names is replaced. */
function overlay(under: unknown, over: unknown): unknown {
  if (isMap(under) && isMap(over)) {
    return {
      ...under,
      ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, overlay(under[key], value)])),
    };
  }
  if (!Array.isArray(under) || !Array.isArray(over) || ![...under, ...over].every((item) => textAt(item, 'name')))
    return over;
  const twin = (items: readonly unknown[], item: unknown): unknown =>
    items.find((other) => textAt(other, 'name') === textAt(item, 'name'));
  return [...over.map((item) => overlay(twin(under, item), item)), ...under.filter((item) => !twin(over, item))];
}
