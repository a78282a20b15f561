import { isApiError, isMap, type KubeClient, type KubeObject, textAt } from '../client/index.ts';
import { withoutServerFields } from '../desired/normalize.ts';
import { installedPart, isSkegs, managedBy } from '../fields/managers.ts';
import { withValue } from '../fields/path.ts';
import { omit, union } from '../fields/set.ts';
import { creationOf, type UpdateRequest } from './request.ts';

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

/**
 * What Skeg would set of an object that replaces another, in the server's own spelling, so that a diff shows only real
 * changes. The name is taken, so the dry run has another. If the server will not have that, it is the object as given.
 */
export async function previewSuccessor(
  client: KubeClient,
  object: KubeObject,
  signal?: AbortSignal,
): Promise<KubeObject> {
  const named = (other: KubeObject, name: string): KubeObject => withValue(other, ['metadata', 'name'], name);
  try {
    const standIn = creationOf(named(object, 'skeg-dry-run'));
    const created = await client.apply(standIn, { force: true, dryRun: true, retries: 1, signal });
    return withoutServerFields(named(installedPart(created), object.metadata.name));
  } catch (error) {
    if (isApiError(error)) return object;
    throw error;
  }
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
