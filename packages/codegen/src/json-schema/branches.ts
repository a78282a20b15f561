import type { Definitions } from './accepts.ts';
import { flatten } from './intersect.ts';
import { isNothing, own, type Schema, typesOf } from './schema.ts';

/** A union, with the keywords beside it moved into each of its branches. */
export interface Union {
  readonly branches: Schema[];
  /** Whether a value must be refused for matching two branches. False for a `oneOf` where none can. */
  readonly exclusive: boolean;
}

/** The branches of a flattened schema's `anyOf` or `oneOf`, or of its list of types. */
export function unionOf(schema: Schema, definitions: Definitions): Union | undefined {
  const { default: _, description, deprecated, secret, losses, $defs, ...rules } = schema;
  const keyword = (['anyOf', 'oneOf'] as const).find((key) => rules[key]);
  if (!keyword) {
    const types = rules.enum ? [] : (typesOf(rules) ?? []);
    if (types.length < 2) return undefined;
    const distinct = types.filter((type) => type !== 'integer' || !types.includes('number'));
    return { branches: distinct.map((type) => ({ ...rules, type: [type] })), exclusive: false };
  }
  const { [keyword]: choices = [], ...shared } = rules;
  const branches = choices
    .map((choice) => flatten({ allOf: [shared, choice] }, definitions))
    .filter((branch) => !isNothing(branch));
  const overlap = () => branches.some((a, index) => branches.slice(0, index).some((b) => !disjoint(a, b, definitions)));
  return { branches, exclusive: keyword === 'oneOf' && overlap() };
}

/** Whether two schemas surely have no value in common: by type, by value, or by a required field that tags them. */
function disjoint(first: Schema, second: Schema, definitions: Definitions, tags = true): boolean {
  const [a, b] = [flatten(first, definitions, true), flatten(second, definitions, true)];
  const outlines = [a, b].map((schema) => ({ type: typesOf(schema), enum: schema.enum }));
  if (isNothing(flatten({ allOf: outlines }, {}))) return true;
  if (!tags || [a, b].some((schema) => typesOf(schema)?.join() !== 'object')) return false;
  return (a.required ?? []).some(
    (key) =>
      b.required?.includes(key) &&
      disjoint(own(a.properties, key) ?? {}, own(b.properties, key) ?? {}, definitions, false),
  );
}
