import { z } from 'zod';
import { despiteOtherFields } from './rules.ts';
import { type Definition, definitionOf, type Schema, wrapped } from './schema-shape.ts';

const made = new WeakMap<Schema, Schema>();

/** The same schema, but each object that would drop unknown keys refuses them. Loose objects stay loose. */
export function strict(schema: Schema): Schema {
  let result = made.get(schema);
  if (!result) {
    const def = definitionOf(schema);
    const changes = strictParts(schema, def);
    result = changes ? z.core.clone(schema, z.core.util.mergeDefs(def, changes), { parent: true }) : schema;
    made.set(schema, result).set(result, result);
  }
  return result;
}

function strictParts(schema: Schema, def: Definition): object | undefined {
  switch (def.type) {
    case 'object': {
      // Getters, because an object may contain itself.
      const shape = {};
      for (const [key, field] of Object.entries(def.shape)) {
        Object.defineProperty(shape, key, { enumerable: true, configurable: true, get: () => strict(field) });
      }
      const checks = def.checks?.map(despiteOtherFields);
      return { shape, checks, catchall: def.catchall ? strict(def.catchall) : z.never() };
    }
    case 'array':
      return { element: strict(def.element) };
    case 'tuple':
      return { items: def.items.map(strict), rest: def.rest && strict(def.rest) };
    case 'record':
      return { valueType: strict(def.valueType) };
    case 'union':
      return { options: def.options.map(strict) };
    case 'intersection':
      return { left: strict(def.left), right: strict(def.right) };
    case 'lazy':
      return { getter: () => strict(wrapped(schema) as Schema), _cachedInner: undefined };
    case 'pipe':
      return wrapped(schema) === def.in ? { in: strict(def.in) } : { out: strict(def.out) };
    default:
      return 'innerType' in def ? { innerType: strict(def.innerType) } : undefined;
  }
}
