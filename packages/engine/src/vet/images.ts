import type { Manifest } from '@skeg/core';
import { isMap } from '@skeg/core/protocol';

/** The images of an object's containers, wherever its kind keeps them. */
export function imagesOf(object: Manifest): string[] {
  const search = (value: unknown, key: string): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => search(item, key));
    if (!isMap(value)) return [];
    if (/containers$/i.test(key) && typeof value.image === 'string') return [value.image];
    return Object.entries(value).flatMap(([name, field]) => search(field, name));
  };
  return object.kind === 'CustomResourceDefinition' ? [] : search(object, '');
}
