import { isDeepStrictEqual } from 'node:util';
import { fieldAt, isMap, type KubeObject } from '../client/index.ts';
import type { Step } from '../diff/differences.ts';

/** The manager other than Skeg that last set a field of a live object. A list's items are the `after` of their steps. */
export function managerOf(live: KubeObject, steps: readonly Step[]): string | undefined {
  return (live.metadata.managedFields ?? [])
    .filter(({ manager, fieldsV1 }) => manager !== 'skeg' && owns(fieldsV1, steps))
    .sort((a, b) => (a.time ?? '').localeCompare(b.time ?? ''))
    .at(-1)?.manager;
}

function owns(fields: unknown, [step, ...rest]: readonly Step[]): boolean {
  if (!isMap(fields)) return false;
  // A set that ends above the field owns a list or map that can only be replaced whole.
  if (step === undefined || Object.keys(fields).length === 0) return true;
  if (typeof step === 'string') return owns(fieldAt(fields, `f:${step}`), rest);
  return Object.entries(fields).some(([key, below]) => names(key, step.after) && owns(below, rest));
}

/** Whether `k:{"name":"web"}` or `v:"value"` means this item. */
function names(key: string, item: unknown): boolean {
  if (!/^[kv]:/.test(key)) return false;
  const wanted: unknown = JSON.parse(key.slice(2));
  return key.startsWith('k:') && isMap(wanted)
    ? Object.entries(wanted).every(([field, value]) => fieldAt(item, field) === value)
    : isDeepStrictEqual(wanted, item);
}
