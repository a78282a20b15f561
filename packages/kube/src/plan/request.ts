import { fieldAt, groupKindOf, isMap, type KubeObject, type ManagedFieldsEntry, textAt } from '../client/index.ts';
import { generate } from '../desired/generated.ts';
import { isSecret } from '../desired/kinds.ts';
import type { Target } from '../desired/targets.ts';
import { isInstallers, isSkegs, managedBy } from '../fields/managers.ts';
import { type Position, positionsOf, valueAt, withValue } from '../fields/path.ts';
import { type FieldSet, setOf, shareOf } from '../fields/set.ts';

type Generated = Readonly<Record<string, string>> | undefined;

/** What to send to bring a live object to its target. */
export interface UpdateRequest {
  readonly body: KubeObject;
  /** The body holds values that were copied from the live object. */
  readonly copiesLive: boolean;
  readonly generated: Generated;
  /** Fields that are not Skeg's, and that the apply must remove all the same. */
  readonly takeOver:
    | { readonly managers: (entry: ManagedFieldsEntry) => boolean; readonly fields: FieldSet }
    | undefined;
}

// The server fills in `rollingUpdate`, and then refuses it beside any other type.
const strategies: Readonly<Record<string, string>> = {
  'Deployment.apps': 'strategy',
  'StatefulSet.apps': 'updateStrategy',
};

/** A Secret's generated keys. Its own come first, so that a value rotated by hand is kept. */
export function generatedFor({ lifecycle }: Target, live: KubeObject | undefined, known: Generated): Generated {
  if (Object.keys(lifecycle.generate).length === 0) return undefined;
  return generate(lifecycle.generate, { ...known, ...(isMap(live?.data) && live.data) });
}

/** The target's object with its generated keys. */
export function withGenerated({ object }: Target, generated: Generated): KubeObject {
  return generated ? { ...object, data: { ...(object.data as object), ...generated } } : object;
}

/**
 * What to apply to create an object and nothing else. The server ignores the version of an object that it creates,
 * and no stored object has this one, so an object that exists gives a conflict instead of being taken over.
 */
export function creationOf(object: KubeObject): KubeObject {
  return withValue(object, ['metadata', 'resourceVersion'], '1');
}

/** Builds the update of a live object. `adopting` also takes the fields of the tool that installed it. */
export function updateRequest(target: Target, live: KubeObject, adopting: boolean, known: Generated): UpdateRequest {
  const managers = (entry: ManagedFieldsEntry): boolean => adopting && isInstallers(entry);
  const isOurs = (entry: ManagedFieldsEntry): boolean => isSkegs(entry) || managers(entry);
  const generated = generatedFor(target, live, known);
  let body = withGenerated(target, generated);
  let copiesLive = generated !== undefined;

  const ours = managedBy(live, isOurs);
  const theirs = managedBy(live, (entry) => !isOurs(entry));
  for (const position of target.left.flatMap((path) => positionsOf(target.object, path))) {
    const there = counterpart(target.object, live, position);
    // A list item that is new gets its first value, as a new object does.
    if (!there) continue;
    const value = valueAt(live, there);
    const handedOver = typeof value !== 'object' && shareOf(theirs, live, there) === 'field';
    // Leaving out a field that only Skeg owns would remove it, so it is sent as it is until someone takes it.
    const carried = !handedOver && (shareOf(ours, live, there) !== undefined || valueAt(body, position) !== undefined);
    body = withValue(body, position, carried ? value : undefined);
    copiesLive ||= carried;
  }

  const strategy = strategies[groupKindOf(body)] ?? '';
  const blocked =
    (textAt(body, 'spec', strategy, 'type') ?? 'RollingUpdate') !== 'RollingUpdate' &&
    !fieldAt(body, 'spec', strategy, 'rollingUpdate') &&
    fieldAt(live, 'spec', strategy, 'rollingUpdate');
  // Whoever applied a Secret's `stringData` is not listed as the owner of the `data` that it became.
  const folded = isSecret(body) && managedBy(live, managers)['f:stringData'];
  const fields = blocked ? setOf(['spec', strategy, 'rollingUpdate']) : folded ? { 'f:data': folded } : {};
  const takesOver = blocked || live.metadata.managedFields?.some(managers);
  return {
    body: withValue(body, ['metadata', 'uid'], live.metadata.uid),
    copiesLive,
    generated,
    takeOver: takesOver ? { managers, fields } : undefined,
  };
}

/** The same place in the live object, whose lists may be in another order. Nothing if it lacks the item. */
function counterpart(desired: KubeObject, live: KubeObject, position: Position): Position | undefined {
  const there: (string | number)[] = [];
  for (const [depth, step] of position.entries()) {
    if (typeof step === 'string') {
      there.push(step);
      continue;
    }
    const name = textAt(valueAt(desired, position.slice(0, depth + 1)), 'name');
    const items = [valueAt(live, there) ?? []].flat();
    const index = name === undefined ? step : items.findIndex((item) => textAt(item, 'name') === name);
    if (items[index] === undefined) return undefined;
    there.push(index);
  }
  return there;
}
