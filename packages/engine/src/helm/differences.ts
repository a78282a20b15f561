import type { Manifest } from '@skeg/core';
import { formatPath } from '@skeg/core/errors';
import type { Output } from './output.ts';
import { leavesOf } from './values.ts';

/** For each object of a render that a second render does not repeat, the fields that differ. No value is given. */
export function differences(first: readonly Output[], second: readonly Output[]): Map<Output, string[]> {
  const identity = ({ kind, metadata }: Manifest) => `${kind}/${metadata.namespace}/${metadata.name}`;
  const fieldsOf = (object: Manifest) => new Map(leavesOf(object).map(({ path, value }) => [formatPath(path), value]));
  const others = new Map(second.map(({ object }) => [identity(object), object]));
  const found = new Map<Output, string[]>();
  for (const output of first) {
    const { object } = output;
    const other = others.get(identity(object));
    if (!other) found.set(output, ['metadata.name']);
    else if (JSON.stringify(other) !== JSON.stringify(object)) {
      const [a, b] = [fieldsOf(object), fieldsOf(other)];
      const paths = [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));
      if (paths.length > 0) found.set(output, paths);
    }
  }
  return found;
}
