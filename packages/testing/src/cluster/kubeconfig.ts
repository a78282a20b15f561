import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import type { KeyPair } from '../certificates/index.ts';

/** All that a client needs to reach a cluster. */
export interface Access extends KeyPair {
  readonly server: string;
  readonly ca: string;
}

/** A kubeconfig with one context. It is JSON, which every client reads as YAML. */
export function kubeconfigText(access: Access, name: string, namespace = 'default'): string {
  const encode = (pem: string): string => Buffer.from(pem).toString('base64');
  const user = { 'client-certificate-data': encode(access.cert), 'client-key-data': encode(access.key) };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    clusters: [{ name, cluster: { server: access.server, 'certificate-authority-data': encode(access.ca) } }],
    users: [{ name, user }],
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}

/** Reads what `kubeconfigText` wrote, also after kubectl has rewritten it as YAML. */
export function readAccess(file: string): Access {
  const text = readFileSync(file, 'utf8');
  const field = (name: string): string => new RegExp(`\\b${name}"?: "?([^"\\s]+)`).exec(text)?.[1] ?? '';
  const decoded = (name: string): string => Buffer.from(field(name), 'base64').toString();
  return {
    server: field('server'),
    ca: decoded('certificate-authority-data'),
    cert: decoded('client-certificate-data'),
    key: decoded('client-key-data'),
  };
}

/** The status with which the API server answers a path, or nothing if it does not answer. */
export function probe({ server, ca, cert, key }: Access, path: string): Promise<number | undefined> {
  return new Promise((resolve) => {
    get(`${server}${path}`, { ca, cert, key, agent: false, signal: AbortSignal.timeout(10_000) }, (response) => {
      resolve(response.resume().statusCode);
    }).on('error', () => resolve(undefined));
  });
}
