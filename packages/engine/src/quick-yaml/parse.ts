import { FAILSAFE_SCHEMA, loadAll, Type } from 'js-yaml';
import type { Input } from '../documents/input.ts';
import { type Document, type ParseOptions, parseDocuments } from '../documents/parse.ts';
import { readPlain } from '../documents/scalars.ts';
import { defaultLimits } from '../limits/index.ts';

const plainScalar = new Type('!skeg-plain', {
  kind: 'scalar',
  construct(text: string | null) {
    const value = readPlain(text ?? '');
    const isExact = typeof value === 'number' ? Number.isFinite(value) : typeof value !== 'bigint';
    if (!isExact) throw new RangeError('Not a JSON number');
    return value;
  },
});
const schema = FAILSAFE_SCHEMA.extend({ implicit: [plainScalar] });

// Merges, and what this parser makes of keys that are not text.
const suspectKeys = new Set(['<<', '__proto__', 'null', '[object Object]', '']);

/**
 * As `parseDocuments`, and several times as fast on plain YAML, as it keeps no syntax tree. Errors, anchors and
 * anything else unusual go to `parseDocuments`, and so does the first question about a place.
 */
export function parseQuickly(input: Input, options: Omit<ParseOptions, 'textKeys'> = {}): Document[] {
  const plain = loadPlain(input.text, (options.limits ?? defaultLimits).depth);
  if (!plain) return parseDocuments(input, options);
  let placed: Document[] | undefined;
  return plain.map((data, index) => ({
    data,
    placeOf(path, part) {
      placed ??= parseDocuments(input, options);
      return placed[index]?.placeOf(path, part) ?? { file: input.file };
    },
  }));
}

function loadPlain(text: string, depth: number): unknown[] | undefined {
  const listener = (_: unknown, state: unknown): void => {
    if ((state as { anchor?: string | null }).anchor) throw new RangeError('An anchor');
  };
  try {
    const documents = loadAll(text, null, { schema, listener }).filter((data) => data !== null && data !== undefined);
    return documents.every((data) => isPlain(data, depth)) ? documents : undefined;
  } catch {
    return undefined;
  }
}

function isPlain(data: unknown, depth: number): boolean {
  if (typeof data !== 'object' || data === null) return true;
  const members = data as Record<string, unknown>;
  return depth > 0 && Object.keys(members).every((key) => !suspectKeys.has(key) && isPlain(members[key], depth - 1));
}
