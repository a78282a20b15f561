import { readPlain } from './scalars.ts';

// Written here because a general YAML library neither knows go-yaml's reading of scalars nor is quick enough for
// thousands of objects. Text is quoted unless it is plainly safe.
const plain = /^(?:[A-Za-z_/]|-+[A-Za-z]|\d[\w.]*[A-Za-z]$|\d+(?:\.\d+){2,})[\w ./@:=+,()-]*$/;
const unprintable = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u;
const longestSimpleKey = 128;

/** Writes JSON data as one YAML document that kubectl, and YAML 1.1 and 1.2 parsers, read back the same. */
export function toYaml(data: unknown): string {
  const lines: string[] = [];
  write(data, '', '', lines);
  return `${lines.join('\n')}\n`;
}

/** Writes objects as documents with `---` between them. */
export function toYamlStream(objects: readonly unknown[]): string {
  return objects.map(toYaml).join('---\n');
}

/** `lead` is what stands on the value's first line already: nothing, `key:` or `- `. `indent` is for its other lines. */
function write(value: unknown, lead: string, indent: string, lines: string[]): void {
  const afterKey = lead.endsWith(':');
  const entries = entriesOf(value);
  if (entries.length === 0) {
    lines.push(`${lead}${afterKey ? ' ' : ''}${scalar(value, indent)}`);
    return;
  }
  if (afterKey) lines.push(lead);
  let start = afterKey ? indent : lead;
  for (const [key, field] of entries) {
    const name = typeof key === 'string' ? line(key) : undefined;
    if (name === undefined) {
      write(field, `${start}- `, `${indent}  `, lines);
    } else if (name.length > longestSimpleKey) {
      lines.push(`${start}? ${name}`);
      write(field, `${indent}:`, `${indent}  `, lines);
    } else {
      write(field, `${start}${name}:`, `${indent}  `, lines);
    }
    start = indent;
  }
}

function entriesOf(value: unknown): [string | number, unknown][] {
  if (typeof value !== 'object' || value === null) return [];
  return Array.isArray(value) ? [...value.entries()] : Object.entries(value).filter(([, field]) => field !== undefined);
}

function scalar(value: unknown, indent: string): string {
  if (typeof value === 'number') return JSON.stringify(value).replace(/^(-?\d+)e/, '$1.0e');
  if (typeof value !== 'string') return JSON.stringify(value) ?? 'null';
  const block = indent !== '' && value.includes('\n') && /^\S/.test(value) && !/[ \t]$/m.test(value);
  if (!block || value.endsWith('\n\n') || unprintable.test(value.replaceAll('\t', ''))) return line(value);
  const body = value.replace(/\n$/, '').replace(/^(?=.)/gm, indent);
  return `|${value.endsWith('\n') ? '' : '-'}\n${body}`;
}

function line(text: string): string {
  const safe = text.length < 1000 && plain.test(text) && !/: |[: ]$/.test(text) && readPlain(text) === text;
  if (safe && !/^0[xXoObB]/.test(text)) return text;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(new RegExp(unprintable, 'gu'), escaped);
}
