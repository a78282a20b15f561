import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/**
 * The standard annotations for a directory in a git repository, and none for any other.
 * The time is the commit's and the address has one spelling, so every clone of a commit gives the same ones.
 */
export async function gitAnnotations(directory: string, signal?: AbortSignal): Promise<Record<string, string>> {
  const git = (...args: string[]): Promise<string> =>
    promisify(execFile)('git', args, { cwd: directory, signal }).then(
      ({ stdout }) => stdout.trim(),
      () => '',
    );
  const [commit, remote] = await Promise.all([
    git('log', '-1', '--no-show-signature', '--format=%H %ct'),
    git('config', '--get', 'remote.origin.url'),
  ]);
  signal?.throwIfAborted();
  const [revision, seconds] = commit.split(' ');
  if (!revision) return {};
  const source = browsableUrl(remote);
  return {
    'org.opencontainers.image.created': new Date(Number(seconds) * 1000).toISOString().replace('.000', ''),
    'org.opencontainers.image.revision': revision,
    ...(source && { 'org.opencontainers.image.source': source }),
  };
}

/** The HTTPS form of a remote, without credentials. A path on this machine has none. */
export function browsableUrl(remote: string): string | undefined {
  const address = remote.includes('://') ? remote : remote.replace(/^([^/\\:]{2,}):\/?/, 'ssh://$1/');
  if (!/^(https?|ssh|git):\/\//.test(address) || !URL.canParse(address)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(address);
  return `https://${protocol.startsWith('http') ? host : hostname}${pathname.replace(/(\.git)?\/?$/, '')}`;
}
