import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { issueCertificates } from './certificates.ts';
import { registryProgram } from './install.ts';
import { startTokenService, tokenIssuer } from './token-service.ts';

export interface RegistrySettings {
  /** Default: `anonymous`. In `token` mode anyone may pull what lies under `public/`. */
  readonly mode?: 'anonymous' | 'basic' | 'token' | 'tls';
  /** A loopback address. Default: 127.0.0.1. */
  readonly address?: string;
}

export interface TestRegistry {
  /** The address and port. */
  readonly host: string;
  readonly username: string;
  readonly password: string;
  /** In `tls` mode, the certificate of the authority. */
  readonly caFile: string;
  /** The directory that it stores everything in. */
  readonly storage: string;
  /** The file that holds a blob or a manifest. */
  fileOf(digest: string): string;
  stop(): Promise<void>;
}

const account = { username: 'tester', password: 'open:sesame-7f3a' };
const passwordHash = '$2b$04$lCXf15E6D7qTb8V2lxpj0efQQ6jWs0BLKVEQ67AXZtRgxZFUy/h6a';

/** Starts a real registry on a free port, with empty storage. */
export async function launchRegistry(settings: RegistrySettings = {}): Promise<TestRegistry> {
  const { mode = 'anonymous', address = '127.0.0.1' } = settings;
  const program = await registryProgram();
  const directory = mkdtempSync(join(tmpdir(), 'skeg-registry-'));
  const storage = join(directory, 'storage');
  const passwords = join(directory, 'htpasswd');
  writeFileSync(passwords, `${account.username}:${passwordHash}\n`);
  const issued = mode === 'tls' || mode === 'token' ? await issueCertificates(directory, address) : undefined;
  const tokens = issued && mode === 'token' ? await startTokenService(issued, account) : undefined;
  const realm = `http://127.0.0.1:${(tokens?.address() as AddressInfo | undefined)?.port}/token`;
  const auth = {
    anonymous: undefined,
    tls: undefined,
    basic: { htpasswd: { realm: 'test', path: passwords } },
    token: { token: { realm, service: tokenIssuer, issuer: tokenIssuer, rootcertbundle: issued?.ca } },
  }[mode];
  const tls = mode === 'tls' ? { certificate: issued?.certificate, key: issued?.key } : undefined;
  const config = {
    version: '0.1',
    log: { level: 'info', accesslog: { disabled: true } },
    storage: { filesystem: { rootdirectory: storage }, delete: { enabled: true } },
    http: { addr: `${address}:0`, secret: 'test', relativeurls: true, tls },
    auth,
  };
  writeFileSync(join(directory, 'config.json'), JSON.stringify(config));

  const child = spawn(program, ['serve', join(directory, 'config.json')], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async (): Promise<void> => {
    process.off('exit', kill);
    kill();
    tokens?.close().closeAllConnections();
    await closed;
    rmSync(directory, { recursive: true, force: true });
  };
  const fileOf = (digest: string): string =>
    join(storage, 'docker/registry/v2/blobs/sha256', digest.slice(7, 9), digest.slice(7), 'data');

  const said: string[] = [];
  for await (const line of createInterface(child.stderr)) {
    said.push(line);
    const host = /listening on ([\d.]+:\d+)/.exec(line)?.[1];
    if (!host) continue;
    setImmediate(() => child.stderr.resume());
    return { host, ...account, caFile: issued?.ca ?? '', storage, fileOf, stop };
  }
  await stop();
  throw new Error(`The registry did not start:\n${said.join('\n')}`);
}
