import { stripVTControlCharacters } from 'node:util';

/** Whether lines on this stream can be redrawn. */
export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
}

/** Lines at the bottom of a terminal that are redrawn in place. Whatever else is printed goes above them. */
export class LiveRegion {
  readonly #stream: NodeJS.WriteStream;
  readonly #write: (text: string) => void;
  readonly #restore: (() => void)[] = [];
  #drawn = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#write = stream.write.bind(stream);
    // Warnings and diffs are printed by code that knows nothing of this region.
    for (const each of [process.stdout, process.stderr].filter(isLive)) {
      const { write } = each;
      each.write = ((...args: Parameters<typeof write>) => {
        this.draw([]);
        return write.apply(each, args);
      }) as typeof write;
      this.#restore.push(() => {
        each.write = write;
      });
    }
  }

  /** How many lines fit. */
  get height(): number {
    return Math.max((this.#stream.rows || 24) - 2, 2);
  }

  draw(lines: readonly string[]): void {
    const shown = lines.slice(0, this.height).map((line) => `${fit(line, (this.#stream.columns || 80) - 1)}\n`);
    const erase = this.#drawn > 0 ? `\u001b[${this.#drawn}A\r\u001b[J` : '';
    this.#drawn = shown.length;
    if (erase || shown.length > 0) this.#write(erase + shown.join(''));
  }

  close(): void {
    this.draw([]);
    for (const restore of this.#restore.splice(0)) restore();
  }
}

/** A line that wrapped would throw off the count of lines to erase, so a long one is cut, and loses its colour. */
function fit(line: string, width: number): string {
  const plain = stripVTControlCharacters(line);
  return plain.length <= width ? line : `${plain.slice(0, width - 1)}…`;
}
