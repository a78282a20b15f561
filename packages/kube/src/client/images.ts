import { isMap, listAt, textAt } from './fields.ts';
import type { KubeObject } from './object.ts';

/** The images of every pod spec in an object, wherever its kind keeps them. */
export function imagesOf(object: KubeObject): string[] {
  const search = (value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap(search);
    if (!isMap(value)) return [];
    const containers = [...listAt(value, 'containers'), ...listAt(value, 'initContainers')];
    return containers.length > 0
      ? containers.flatMap((each) => textAt(each, 'image') ?? [])
      : Object.values(value).flatMap(search);
  };
  return [...new Set(search(object.spec))];
}
