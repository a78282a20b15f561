import { accepts, type Definitions, flatten, own, type Schema, typesOf } from '../json-schema/index.ts';
import { literal } from './code.ts';
import type { Lose } from './scalars.ts';

/** The call that says what happens when a field is left out. There is none for a field that must be given. */
export function presenceCall(field: Schema, required: boolean, definitions: Definitions, lose: Lose): string | false {
  const schema = flatten(field, definitions, true);
  const value = schema.default;
  if (value !== undefined && accepts(schema, value, definitions)) {
    // Unlike default(), prefault() parses its value, so the defaults inside it apply.
    return `${holdsDefaults(schema, definitions) ? 'prefault' : 'default'}(${literal(value)})`;
  }
  if (value !== undefined && value !== null) lose('its default breaks its own rules, and is left out');
  if (!schema.staysAbsent && fillsItself(schema, definitions)) return 'prefault({})';
  return !required && 'optional()';
}

/** Whether an object needs nothing from the user and has defaults to offer. One that contains itself never ends. */
function fillsItself(schema: Schema, definitions: Definitions): boolean {
  const outer: Schema[] = [];
  let endless = false;
  const fills = (object: Schema): boolean => {
    if (typesOf(object)?.join() !== 'object' || !accepts(object, {}, definitions)) return false;
    const filled = Object.values(object.properties ?? {}).map((field) => {
      endless ||= outer.includes(field);
      if (endless) return false;
      const flat = flatten(field, definitions, true);
      outer.push(field);
      const inner = !flat.staysAbsent && fills(flat);
      outer.pop();
      return inner || (flat.default !== undefined && accepts(flat, flat.default, definitions));
    });
    return filled.includes(true);
  };
  return fills(schema) && !endless;
}

function holdsDefaults(schema: Schema, definitions: Definitions): boolean {
  const parts = new Set([schema]);
  for (const part of parts) {
    if (part !== schema && part.default !== undefined) return true;
    const { properties = {}, allOf = [], anyOf = [], oneOf = [], items, additionalProperties, $ref } = part;
    const named = $ref === undefined ? undefined : own(definitions, $ref);
    for (const inner of [
      ...Object.values(properties),
      ...allOf,
      ...anyOf,
      ...oneOf,
      items,
      additionalProperties,
      named,
    ]) {
      if (inner) parts.add(inner);
    }
  }
  return false;
}
