import type { Manifest } from '@skeg/core';
import { didYouMean } from '@skeg/core/errors';

/** The objects of a kind, and of a name if one is given. */
export function select(objects: readonly Manifest[], kind: string, name?: string): Manifest[] {
  return objects.filter((object) => object.kind === kind && (name === undefined || object.metadata.name === name));
}

/** Says that an object is absent, and what is there in its place. */
export function describeAbsence(objects: readonly Manifest[], kind: string, name?: string): string {
  const names = select(objects, kind).map(({ metadata }) => metadata.name);
  const kinds = objects.map((object) => object.kind);
  const guess = name !== undefined && names.length > 0 ? didYouMean(name, names) : didYouMean(kind, kinds);
  return `The render has no ${kind}${name === undefined ? '' : ` named "${name}"`}.${guess}\n${inventory(objects)}`;
}

/** Lists objects, one a line. */
export function inventory(objects: readonly Manifest[]): string {
  if (objects.length === 0) return 'It has no objects.';
  return ['It has:', ...objects.map(({ kind, metadata }) => `  ${kind}/${metadata.name}`)].join('\n');
}
