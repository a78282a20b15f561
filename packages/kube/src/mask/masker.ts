import { fieldAt, isMap } from '../client/fields.ts';
import type { KubeObject } from '../client/object.ts';
import { base64Fragments, plainSpellings } from './spellings.ts';

/** What stands in place of a secret. */
export const masked = '***';

export interface Masker {
  /** The text with each secret hidden. It keeps its number of lines. */
  text(text: string): string;
  /** A copy with the secrets hidden in all strings and keys. */
  data<Data>(data: Data): Data;
}

/** Where a spelling counts: anywhere, only as a whole word, or anywhere and with the base64 around it. */
type Reach = 'anywhere' | 'word' | 'base64';

export function isSecret(object: KubeObject): boolean {
  return object.apiVersion === 'v1' && object.kind === 'Secret';
}

/**
 * Hides these values, and the data of the Secrets among these objects, also inside longer text and in base64.
 * A very short one is hidden only as a whole word, since hiding each `a` would give it away and ruin the text.
 */
export function createMasker(secretValues: Iterable<string>, objects: Iterable<KubeObject> = []): Masker {
  const values = new Set(secretValues);
  const secrets = [...objects].filter(isSecret);
  let finder: Finder | undefined;
  const text = (input: string): string => {
    finder ??= finderFor(values, secrets);
    let output = '';
    let position = 0;
    for (const [start, end] of finder.find(input)) {
      output += input.slice(position, start) + input.slice(start, end).replace(/[^\r\n]+/g, masked);
      position = end;
    }
    return output + input.slice(position);
  };
  const data = (value: unknown): unknown => {
    if (typeof value === 'string') return text(value);
    if (typeof value === 'number') return values.has(String(value)) ? masked : value;
    if (Array.isArray(value)) return value.map(data);
    return isMap(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [text(key), data(item)]))
      : value;
  };
  return { text, data: data as Masker['data'] };
}

function finderFor(values: ReadonlySet<string>, secrets: readonly KubeObject[]): Finder {
  const finder = new Finder();
  const add = (bytes: Buffer, text: string, shortestAnywhere: number): void => {
    for (const spelling of plainSpellings(text))
      finder.add(spelling, spelling.length >= shortestAnywhere ? 'anywhere' : 'word');
    finder.add(bytes.toString('base64'), 'word');
    for (const fragment of base64Fragments(bytes)) finder.add(fragment, 'base64');
  };
  for (const secret of secrets) {
    for (const [field, encoding] of [
      ['data', 'base64'],
      ['stringData', 'utf8'],
    ] as const) {
      for (const value of Object.values(fieldAt(secret, field) ?? {}).map(String)) {
        const bytes = Buffer.from(value, encoding);
        // It may be a password that someone forgot to encode.
        if (value.length >= 6) finder.add(value, 'anywhere');
        // Secrets also hold plain settings, which would be hidden all over the other objects.
        if (bytes.length >= 4 && !/^(true|false|null)$/i.test(bytes.toString())) add(bytes, bytes.toString(), 6);
      }
    }
  }
  for (const value of values) add(Buffer.from(value), value, 4);
  return finder;
}

/** Finds any of thousands of strings in one pass: a position's first characters say which lengths to try there. */
class Finder {
  readonly #reach = new Map<string, Reach>();
  readonly #lengths = new Map<number, Set<number>>();
  readonly #shortLengths = new Set<number>();

  add(spelling: string, reach: Reach): void {
    if (!spelling.trim() || (this.#reach.has(spelling) && reach === 'word')) return;
    this.#reach.set(spelling, reach);
    if (spelling.length < 4) this.#shortLengths.add(spelling.length);
    else
      this.#lengths.set(
        prefixAt(spelling, 0),
        (this.#lengths.get(prefixAt(spelling, 0)) ?? new Set<number>()).add(spelling.length),
      );
  }

  /** The ranges to hide, in order and apart. */
  find(text: string): [start: number, end: number][] {
    const ranges: [number, number][] = [];
    const tryAt = (index: number, length: number): void => {
      const reach = index + length <= text.length && this.#reach.get(text.slice(index, index + length));
      let [start, end] = [index, index + length];
      if (!reach || end <= (ranges.at(-1)?.[1] ?? 0)) return;
      if (reach === 'word' && (splitsWord(text, start) || splitsWord(text, end))) return;
      while (reach === 'base64' && /[\w+/-]/.test(text.charAt(start - 1))) start--;
      while (reach === 'base64' && /[\w+/=-]/.test(text.charAt(end))) end++;
      while ((ranges.at(-1)?.[1] ?? -1) >= start) start = Math.min(start, ranges.pop()?.[0] ?? start);
      ranges.push([start, end]);
    };
    for (let index = 0; index < text.length && this.#reach.size > 0; index++) {
      const lengths = this.#lengths.get(prefixAt(text, index));
      if (lengths) for (const length of lengths) tryAt(index, length);
      if (this.#shortLengths.size > 0) for (const length of this.#shortLengths) tryAt(index, length);
    }
    return ranges;
  }
}

function prefixAt(text: string, index: number): number {
  let hash = 0;
  for (let offset = 0; offset < 4; offset++) hash = (hash << 7) ^ text.charCodeAt(index + offset);
  return hash;
}

function splitsWord(text: string, index: number): boolean {
  return index > 0 && /^[a-z\d]{2}$/i.test(text.slice(index - 1, index + 1));
}
