import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { defaultMaxBytes, mostEntries, tooLarge, tooMany, type UnpackOptions } from '../content/limits.ts';
import { ifMissing, OciError } from '../error.ts';
import { type ArchiveFile, byPath } from './paths.ts';

/** Why something is not published. */
export type LeftReason = 'ignored' | 'secret' | 'not-source';

/** What a directory publishes, and what it does not. The path of a directory that is left out ends in `/`. */
export interface Selection {
  readonly files: ArchiveFile[];
  readonly left: { readonly path: string; readonly reason: LeftReason }[];
}

export interface SelectOptions extends UnpackOptions {
  /** Paths from the directory. Only these files and directories, and the way to them, are looked at. */
  readonly only?: readonly string[] | undefined;
}

interface Rules {
  /** The directory that they were found in, with a final `/`. */
  readonly base: string;
  readonly patterns: Ignore;
}

const notSource = /^(node_modules|\.git|\.hg|\.svn|\.DS_Store|Thumbs\.db)$/i;
const secretNames = [
  /^\.env(rc|[._-].*)?$|\.env$/i,
  /\.(key|p12|pfx|jks|keystore|ppk|agekey)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/i,
  /^(\.npmrc|\.netrc|\.git-credentials|\.ssh|\.aws|\.kube|\.docker|\.gnupg|kubeconfig)$/i,
];
// The body must follow, so that code and documents that merely mention the header are kept.
const privateKey = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY( BLOCK)?-----[^-]{0,40}?([A-Za-z0-9+/]{40}|Proc-Type)/;

/**
 * Chooses the files of a directory to publish. A directory's `.skegignore`, or else its `.gitignore`, leaves files out.
 * Nothing brings back `.env` files, private keys or `node_modules`.
 */
export async function selectFiles(directory: string, options: SelectOptions = {}): Promise<Selection> {
  const { maxBytes = defaultMaxBytes, only, signal } = options;
  if (!(await stat(directory).catch(ifMissing))?.isDirectory()) {
    throw new OciError('not-found', `${directory} is not a directory.`);
  }
  const root = await realpath(directory);
  const { files, left }: Selection = { files: [], left: [] };
  let total = 0;

  async function walk(base: string, inherited: readonly Rules[], ancestors: readonly string[]): Promise<void> {
    const rules = [...inherited, ...(await rulesIn(root, base))];
    for (const entry of await readdir(join(root, base), { withFileTypes: true })) {
      signal?.throwIfAborted();
      if (only && !only.some((path) => overlap(`${path}/`, `${base}${entry.name}/`))) continue;
      const place = join(root, base, entry.name);
      const found = await stat(place).catch(() => undefined);
      const path = `${base}${entry.name}${found?.isDirectory() ? '/' : ''}`;
      const leave = (reason: LeftReason) => left.push({ path, reason });
      const reason = reasonByName(entry.name) ?? (isIgnored(path, rules) ? 'ignored' : undefined);
      if (reason) {
        leave(reason);
        continue;
      }
      const real = found && (await realpath(place));
      const inside = real === undefined ? '..' : relative(root, real);
      if (!found || !real || isAbsolute(inside) || inside.split(sep)[0] === '..' || ancestors.includes(real)) {
        throw new OciError('unsafe-archive', `${join(directory, path)} is a link that is broken, loops or leads out.`, {
          hint: 'Copy what it points to into the directory, or list it in .skegignore.',
        });
      }
      const targetReason = inside.split(sep).map(reasonByName).find(Boolean);
      if (targetReason) leave(targetReason);
      else if (found.isDirectory()) await walk(path, rules, [...ancestors, real]);
      else if (!found.isFile()) leave('not-source');
      else {
        total += found.size;
        if (total > maxBytes) throw tooLarge(maxBytes);
        if (files.length >= mostEntries) throw tooMany();
        const data = await readFile(place);
        if (holdsPrivateKey(data)) leave('secret');
        // macOS may give names in decomposed form, which would change the digest.
        else files.push({ path: path.normalize('NFC'), data, executable: (found.mode & 0o100) !== 0 });
      }
    }
  }

  await walk('', [], [root]);
  return { files: files.sort(byPath), left: left.sort(byPath) };
}

/** Whether one of two paths, each with a final `/`, lies within the other. */
function overlap(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}

function reasonByName(name: string): LeftReason | undefined {
  if (notSource.test(name)) return 'not-source';
  return secretNames.some((pattern) => pattern.test(name)) ? 'secret' : undefined;
}

function holdsPrivateKey(data: Buffer): boolean {
  return (data[0] === 0xff || data.includes('PRIVATE KEY')) && privateKey.test(textOf(data));
}

function textOf(data: Buffer): string {
  const marks: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  return new TextDecoder(marks[data.toString('hex', 0, 2)]).decode(data);
}

async function rulesIn(root: string, base: string): Promise<Rules[]> {
  for (const name of ['.skegignore', '.gitignore']) {
    const data = await readFile(join(root, base, name)).catch(ifMissing);
    if (data) return [{ base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(textOf(data)) }];
  }
  return [];
}

/** As in git, the rules nearest to a file have the last word. */
function isIgnored(path: string, rules: readonly Rules[]): boolean {
  return rules.reduce((before, { base, patterns }) => {
    const { ignored, unignored } = patterns.test(path.slice(base.length));
    return ignored || (before && !unignored);
  }, false);
}
