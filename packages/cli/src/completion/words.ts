import { homedir } from 'node:os';

/** The words of a command line up to the cursor, unquoted. The last is the one being typed, and may be empty. */
export function wordsOf(line: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const words = [''];
  let started = false;
  const expand = (text: string): string => text.replace(/\$\{?(\w+)\}?/g, (_, name) => env[name] ?? '');
  const pieces = /(\s+)|'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.?)|([^\s'"\\]+)/gs;
  for (const [, space, single, double, escaped, bare = ''] of line.matchAll(pieces)) {
    if (space) {
      if (started) words.push('');
    } else {
      const plain = started ? bare : bare.replace(/^~(?=\/)/, homedir());
      words[words.length - 1] += single ?? escaped ?? expand(double?.replace(/\\(["\\])/g, '$1') ?? plain);
    }
    started = !space;
  }
  return words;
}
