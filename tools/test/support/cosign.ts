import { join } from 'node:path';
import { type Outcome, run } from './cli.ts';
import { directoryWith } from './files.ts';
import { program } from './programs.ts';

export const keyPassword = 'pässword of the tests';

/**
 * Runs the real cosign. Left alone it asks the public Sigstore service for its trust material, so its TUF mirror is
 * a directory with no root in it: a call that forgets its offline flags fails here and reaches nobody.
 */
export async function cosign(args: readonly string[], env: Record<string, string> = {}): Promise<Outcome> {
  const home = directoryWith();
  const offline = { HOME: home, TUF_ROOT: home, TUF_MIRROR: `file://${home}`, COSIGN_PASSWORD: keyPassword };
  const flags = args[0] === 'sign' ? ['--yes', '--oidc-disable-ambient-providers'] : [];
  return run(await program('cosign'), [...args, ...flags], { env: { ...offline, ...env } });
}

/** The flags with which `cosign sign --key` uses no service, for each of its storage formats. */
export const offlineSigning = {
  bundle: ['--use-signing-config=false', '--tlog-upload=false'],
  tag: ['--use-signing-config=false', '--tlog-upload=false', '--new-bundle-format=false'],
};

/** Key files from cosign: a new pair, or the pair for a PEM private key. */
export async function cosignKeys(pem?: string): Promise<{ key: string; pub: string }> {
  const directory = directoryWith({ 'imported.pem': pem ?? '' });
  const prefix = join(directory, 'cosign');
  const action = pem ? ['import-key-pair', '--key', join(directory, 'imported.pem')] : ['generate-key-pair'];
  const { code, stderr } = await cosign([...action, '--output-key-prefix', prefix]);
  if (code !== 0) throw new Error(stderr);
  return { key: `${prefix}.key`, pub: `${prefix}.pub` };
}
