import { fieldAt, isMap } from '../client/fields.ts';
import { imagesOf } from '../client/images.ts';
import type { KubeObject } from '../client/object.ts';
import { Finder } from './finder.ts';
import { base64Fragments, plainSpellings } from './spellings.ts';

/** What stands in place of a secret. */
export const masked = '***';

const credentialKey = /pass|pw|secret|token|key|credential|auth/i;

export interface Masker {
  /** The text with each secret hidden. It keeps its number of lines. */
  text(text: string): string;
  /** A copy with the secrets hidden in all strings and keys. */
  data<Data>(data: Data): Data;
}

export function isSecret(object: KubeObject): boolean {
  return object.apiVersion === 'v1' && object.kind === 'Secret';
}

/**
 * Hides these values, and the data of the Secrets among these objects, also inside longer text and in base64.
 * A very short one is hidden only as a whole word, since hiding each `a` would give it away and ruin the text.
 */
export function createMasker(secretValues: Iterable<string>, objects: Iterable<KubeObject> = []): Masker {
  const values = new Set(secretValues);
  const all = [...objects];
  let finder: Finder | undefined;
  const text = (input: string): string => {
    finder ??= finderFor(values, all);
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

/** The names, namespaces and images of these objects, and the words in them. */
function publicWords(objects: readonly KubeObject[]): Set<string> {
  const texts = objects.flatMap((object) => [object.metadata.name, object.metadata.namespace, ...imagesOf(object)]);
  return new Set(
    texts.flatMap((text) => (typeof text === 'string' ? [...text.split(/[/:@]/), ...text.split(/\W/)] : [])),
  );
}

function finderFor(values: ReadonlySet<string>, objects: readonly KubeObject[]): Finder {
  const secrets = objects.filter(isSecret);
  const known = publicWords(secrets.length > 0 ? objects : []);
  const finder = new Finder();
  const add = (bytes: Buffer, text: string, shortestAnywhere: number): void => {
    for (const spelling of plainSpellings(text))
      finder.add(spelling, spelling.length >= shortestAnywhere ? 'anywhere' : 'word');
    // The base64 of a longer secret is found by its fragments.
    if (bytes.length < 6) finder.add(bytes.toString('base64'), 'word');
    for (const fragment of base64Fragments(bytes)) finder.add(fragment, 'base64');
  };
  for (const secret of secrets) {
    for (const [field, encoding] of [
      ['data', 'base64'],
      ['stringData', 'utf8'],
    ] as const) {
      for (const [key, entry] of Object.entries(fieldAt(secret, field) ?? {})) {
        const value = String(entry);
        const bytes = Buffer.from(value, encoding);
        // Hiding `user: postgres` would blank the image and the pods of that name, which also gives it away.
        if (known.has(bytes.toString()) && !credentialKey.test(key)) continue;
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
