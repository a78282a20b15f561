import type { Manifest } from '@skeg/core';
import { formatPath } from '@skeg/core/errors';
import { leavesOf } from './values.ts';

/** For each object of a render that a second render does not repeat, the fields that differ. No value is given. */
export function differences(first: readonly Manifest[], second: readonly Manifest[]): Map<Manifest, string[]> {
  const identity = ({ kind, metadata }: Manifest) => `${kind}/${metadata.namespace}/${metadata.name}`;
  const fieldsOf = (object: Manifest) => new Map(leavesOf(object).map(({ path, value }) => [formatPath(path), value]));
  const others = new Map(second.map((object) => [identity(object), object]));
  const found = new Map<Manifest, string[]>();
  for (const object of first) {
    const other = others.get(identity(object));
    if (!other) found.set(object, ['metadata.name']);
    else if (JSON.stringify(other) !== JSON.stringify(object)) {
      const [a, b] = [fieldsOf(object), fieldsOf(other)];
      const paths = [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));
      if (paths.length > 0) found.set(object, paths);
    }
  }
  return found;
}
