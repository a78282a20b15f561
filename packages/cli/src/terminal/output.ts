const colours = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 } as const;

export type Colour = keyof typeof colours;

/** Colours text that is bound for a terminal, honouring NO_COLOR and FORCE_COLOR. */
export function paint(colour: Colour, text: string, stream: 'stdout' | 'stderr' = 'stderr'): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : !NO_COLOR && TERM !== 'dumb' && process[stream].isTTY;
  return wanted ? `\u001b[${colours[colour]}m${text}\u001b[0m` : text;
}

/** Writes data to stdout, as it is. */
export function print(text: string): void {
  process.stdout.write(text);
}

/** Writes data to stdout as JSON. */
export function printJson(data: unknown): void {
  print(`${JSON.stringify(data, null, 2)}\n`);
}

/** Writes a line to stderr. Text from a module or a server may be in it, so only colours survive of control codes. */
export function log(line: string): void {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
  process.stderr.write(`${line.replace(/(?!\u001b\[\d+m)[\u0000-\u0008\u000b-\u001f\u007f-\u009f]/g, '')}\n`);
}

/** Writes a warning to stderr. */
export function warn(line: string): void {
  log(`${paint('yellow', 'warning:')} ${line}`);
}
