import type { Path } from '../errors/index.ts';
import { SkegError } from '../errors/index.ts';
import { definitionOf, isMap, type Schema, schemasAt, schemasBelow } from './schema-shape.ts';

/** Text from `--set`, which has no type until a schema gives it one. */
export interface SetText {
  readonly text: string;
  /** It was in quotes inside a list or a map, so it is a string. */
  readonly quoted?: boolean;
  /** How the text reads as a list or a map, if it does. */
  readonly list?: readonly SetText[];
  readonly map?: Readonly<Record<string, SetText>>;
}

/** One source of values: the content of a file, or one `--set`. */
export type Layer = { readonly data: unknown } | { readonly path: Path; readonly value: SetText };

/** Merges layers in order. Maps merge and all else replaces. */
export function mergeLayers(schema: Schema, layers: readonly Layer[]): Record<string, unknown> {
  return layers.reduce<unknown>(
    (values, layer) =>
      'data' in layer
        ? merge(values, layer.data)
        : setAt(values, layer.path, 0, typed(schemasAt(schema, layer.path), layer.value)),
    {},
  ) as Record<string, unknown>;
}

function merge(under: unknown, over: unknown): unknown {
  if (!isMap(under) || !isMap(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    merge(Object.hasOwn(under, key) && under[key], value),
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}

function setAt(current: unknown, path: Path, depth: number, value: unknown): unknown {
  const key = path[depth];
  if (key === undefined) return merge(current, value);
  if (typeof key === 'string') {
    const map = isMap(current) ? current : {};
    return { ...map, [key]: setAt(Object.hasOwn(map, key) ? map[key] : undefined, path, depth + 1, value) };
  }
  const list = Array.isArray(current) ? [...current] : [];
  if (key > list.length) {
    const message = `the list has ${list.length} item(s) from files and flags, so the next index is ${list.length}`;
    throw new SkegError('invalid-values', 'The values are not valid.', {
      problems: [{ place: { file: '--set' }, path: path.slice(0, depth + 1), message }],
    });
  }
  list[key] = setAt(list[key], path, depth + 1, value);
  return list;
}

const decimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Reads text as what the schemas accept. Where they accept text too, it stays text unless nothing would be lost. */
function typed(schemas: readonly Schema[], { text, quoted, list, map }: SetText): unknown {
  if (quoted) return text;
  const defs = schemas.map(definitionOf);
  const open = defs.length === 0 || defs.some(({ type }) => ['any', 'unknown', 'custom'].includes(type));
  const accepts = (...types: string[]): boolean => open || defs.some(({ type }) => types.includes(type));

  for (const def of defs) {
    const choices = def.type === 'literal' ? def.values : def.type === 'enum' ? Object.values(def.entries) : [];
    const choice = choices.find((candidate) => String(candidate) === text);
    if (choice !== undefined) return choice;
  }
  if (text === 'null') return null;
  if (list && accepts('array', 'tuple')) return list.map((item, index) => typed(schemasBelow(schemas, index), item));
  if (map && accepts('object', 'record')) {
    return Object.fromEntries(Object.entries(map).map(([key, item]) => [key, typed(schemasBelow(schemas, key), item)]));
  }
  if ((text === 'true' || text === 'false') && accepts('boolean')) return text === 'true';
  const number = Number(text);
  if (decimal.test(text) && Math.abs(number) <= Number.MAX_SAFE_INTEGER && accepts('number')) {
    // 0644 is 420 in a file and would be 644 here, so it is left for the schema to refuse.
    if (accepts('string', 'template_literal') ? String(number) === text : !/^[-+]?0\d/.test(text)) return number;
  }
  return text;
}
