import { z } from 'zod';
import { childOf, definitionOf, isMap, layersOf, type Schema, wrapped } from './schema-shape.ts';
import { strict } from './strict.ts';

/**
 * Lays a value over the schema's defaults, which Zod would use only for a value that is wholly absent.
 * Maps merge, a map that is left out still gets its nested defaults, and `null` falls back where it is no value.
 */
export function withDefaults(schema: Schema, given: unknown, inherited?: unknown): unknown {
  const value = given === null && !allowsNull(schema) ? undefined : given;
  const def = definitionOf(schema);
  switch (def.type) {
    case 'default':
    case 'prefault': {
      const fallback = inherited === undefined ? def.defaultValue : inherited;
      if (def.type === 'prefault' || inherited !== undefined) return withDefaults(def.innerType, value, fallback);
      // `.default()` takes an output, which need not be valid as input.
      const usable = isMap(fallback) && hasInputShape(def.innerType, fallback);
      return usable || value !== undefined ? withDefaults(def.innerType, value, usable ? fallback : undefined) : value;
    }
    case 'optional':
      if (value !== undefined || inherited !== undefined) return withDefaults(def.innerType, value, inherited);
      return def.innerType._zod.optin ? withDefaults(def.innerType, value) : value;
    case 'nullable':
      return (value === undefined ? inherited : value) === null ? null : withDefaults(def.innerType, value, inherited);
    case 'object':
    case 'record': {
      if (value !== undefined && !isMap(value)) return value;
      if (value === undefined && inherited === undefined && def.type === 'record') return value;
      const [over, under] = [value ?? {}, isMap(inherited) ? inherited : {}];
      const keys = new Set([under, over, def.type === 'object' ? def.shape : {}].flatMap(Object.keys));
      const entries = [...keys].map((key) => {
        const [child, own, below] = [childOf(schema, key), fieldOf(over, key), fieldOf(under, key)];
        return [key, child ? withDefaults(child, own, below) : own === undefined ? below : own] as const;
      });
      return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
    }
    case 'array':
    case 'tuple': {
      const list = value === undefined ? inherited : value;
      if (!Array.isArray(list)) return list;
      return list.map((item, index) => (item === null ? item : withDefaults(childOf(schema, index) ?? z.any(), item)));
    }
    case 'intersection':
      return withDefaults(def.right, withDefaults(def.left, value, inherited));
    case 'union':
      return withUnionDefaults(def.options, value, inherited);
    default: {
      const inner = wrapped(schema);
      if (inner) return withDefaults(inner, value, inherited);
      return value === undefined ? inherited : value;
    }
  }
}

/** The default joins in only if the outcome is valid: it may belong to another of the union's options. */
function withUnionDefaults(options: readonly Schema[], value: unknown, inherited: unknown): unknown {
  if (value === undefined && inherited === undefined) return value;
  for (const base of inherited === undefined ? [undefined] : [inherited, undefined]) {
    for (const option of options) {
      const candidate = withDefaults(option, value, base);
      if (z.safeParse(strict(option), candidate).success) return candidate;
    }
  }
  return value === undefined ? inherited : value;
}

function hasInputShape(schema: Schema, value: unknown): boolean {
  const issues = z.safeParse(strict(schema), withDefaults(schema, value), { reportInput: true }).error?.issues ?? [];
  return !issues.some(
    ({ code, input }) => code === 'unrecognized_keys' || (code === 'invalid_type' && input !== undefined),
  );
}

function allowsNull(schema: Schema): boolean {
  return layersOf(schema).some((layer) => {
    const def = definitionOf(layer);
    return def.type === 'literal'
      ? def.values.includes(null)
      : ['nullable', 'null', 'any', 'unknown'].includes(def.type);
  });
}

function fieldOf(map: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}
