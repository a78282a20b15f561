import { SkegError } from '@skeg/core/errors';

export interface Token {
  readonly kind: 'name' | 'number' | 'string' | 'bytes' | 'interpolation' | 'symbol' | 'end';
  /** For a string, its value. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The comment lines directly above it. */
  readonly comment: string | undefined;
}

const name = /_\|_|(?:_?#)?[\p{L}_$][\p{L}\p{Nd}_$]*/uy;
const number = /0[xX][\da-fA-F_]+|0[ob][\d_]+|(?:\d[\d_]*(?:\.(?!\.)[\d_]*)?|\.\d+)(?:[eE][+-]?\d+|[KMGTP]i?)?/y;
const symbol = /\.\.\.|&&|\|\||[=!<>]=|[=!]~|[-+*/&|<>=!?:.,()[\]{}~]/y;
const quote = /(#*)("""|'''|"|')/y;
const attribute = /@\w+\(/y;
const escapes: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** An error for CUE that the cue program accepts and this reader does not. */
export function unreadable(source: string, position: number): SkegError<'unreadable-cue'> {
  const line = source.slice(source.lastIndexOf('\n', position - 1) + 1).split('\n', 1)[0] ?? '';
  return new SkegError('unreadable-cue', `Skeg cannot read this line of CUE: ${line.trim()}`, {
    hint: 'Import a definition that does not use this syntax.',
  });
}

/** Splits CUE into tokens, with a comma at each line's end where the language implies one. */
export function scan(source: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  let comments: string[] = [];
  let lineHasText = false;

  const match = (pattern: RegExp) => {
    pattern.lastIndex = position;
    return pattern.exec(source);
  };
  const push = (kind: Token['kind'], text: string, start: number) => {
    tokens.push({ kind, text, start, end: position, comment: comments.join('\n') || undefined });
    comments = [];
    lineHasText = true;
  };

  function skipToClosingParenthesis(): void {
    for (let depth = 1; depth > 0; ) {
      const opening = match(quote);
      if (position >= source.length) throw unreadable(source, position);
      if (opening) readString(opening);
      else depth += { '(': 1, ')': -1 }[source[position++] as string] ?? 0;
    }
  }

  function readString([opening, hashes = '', marks = '']: RegExpExecArray): { text: string; interpolated: boolean } {
    position += opening.length;
    const start = position;
    let interpolated = false;
    while (!source.startsWith(marks + hashes, position)) {
      if (position >= source.length) throw unreadable(source, start);
      if (!source.startsWith(`\\${hashes}`, position)) position++;
      else {
        position += hashes.length + 2;
        if (source[position - 1] !== '(') continue;
        interpolated = true;
        skipToClosingParenthesis();
      }
    }
    let raw = source.slice(start, position);
    position += marks.length + hashes.length;
    if (marks.length === 3) {
      const lines = raw.split('\n').slice(1);
      const margin = lines.pop()?.length ?? 0;
      raw = lines.map((line) => line.slice(margin)).join('\n');
    }
    const escaped = new RegExp(`\\\\${hashes}(?:u(\\w{4})|U(\\w{8})|([^]))`, 'g');
    const text = raw.replace(escaped, (_, short, long, letter) => {
      if (letter === undefined) return String.fromCodePoint(Number.parseInt(short ?? long, 16));
      return letter === '\n' ? '' : (escapes[letter] ?? letter);
    });
    return { text, interpolated };
  }

  while (position < source.length) {
    const start = position;
    const character = source[position] as string;
    if (character === '\n') {
      const last = tokens.at(-1);
      if (!lineHasText) comments = [];
      if (last && (last.kind !== 'symbol' || /^([)\]}?]|\.\.\.)$/.test(last.text))) push('symbol', ',', start);
      lineHasText = false;
      position++;
    } else if (character === ' ' || character === '\t' || character === '\r') {
      position++;
    } else if (source.startsWith('//', position)) {
      const end = source.indexOf('\n', position);
      position = end < 0 ? source.length : end;
      if (!lineHasText) comments.push(source.slice(start + 2, position).replace(/^ /, ''));
      lineHasText = true;
    } else if (match(attribute)) {
      position = attribute.lastIndex;
      skipToClosingParenthesis();
    } else {
      const opening = match(quote);
      if (opening) {
        const { text, interpolated } = readString(opening);
        push(interpolated ? 'interpolation' : opening[0].endsWith('"') ? 'string' : 'bytes', text, start);
        continue;
      }
      const [word, amount] = [match(name), match(number)];
      const [text] = word ?? amount ?? match(symbol) ?? [];
      if (text === undefined) throw unreadable(source, position);
      position += text.length;
      push(word ? 'name' : amount ? 'number' : 'symbol', text, start);
    }
  }
  push('end', '', position);
  return tokens;
}
