import { randomUUID, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Certificates } from './certificates.ts';

/** The name by which the registry and the token service know each other. */
export const tokenIssuer = 'skeg-test';

/**
 * Serves the tokens that a registry with token authentication checks. The account may do anything, by its password or
 * with that password as a refresh token. Anyone may pull what lies under `public/`.
 */
export async function startTokenService(
  { certificate, key }: Certificates,
  account: { readonly username: string; readonly password: string },
): Promise<Server> {
  const basic = `Basic ${Buffer.from(`${account.username}:${account.password}`).toString('base64')}`;
  const encode = (data: unknown): string => Buffer.from(JSON.stringify(data)).toString('base64url');
  const x5c = [new X509Certificate(readFileSync(certificate)).raw.toString('base64')];

  const server = createServer(async (request, response) => {
    const query = new URLSearchParams(request.method === 'POST' ? await text(request) : request.url?.split('?')[1]);
    const proof = request.headers.authorization ?? query.get('refresh_token') ?? query.get('password');
    if (proof && proof !== basic && proof !== account.password) return response.writeHead(401).end();
    const access = query
      .getAll('scope')
      .flatMap((scopes) => scopes.split(' '))
      .map((scope) => {
        const [type, name = '', actions = ''] = scope.split(':');
        return { type, name, actions: proof ? actions.split(',') : name.startsWith('public/') ? ['pull'] : [] };
      });
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: tokenIssuer, aud: tokenIssuer, nbf: now - 60, exp: now + 900, jti: randomUUID(), access };
    const body = `${encode({ typ: 'JWT', alg: 'ES256', x5c })}.${encode(claims)}`;
    const signature = sign('sha256', Buffer.from(body), { key: readFileSync(key), dsaEncoding: 'ieee-p1363' });
    const token = `${body}.${signature.toString('base64url')}`;
    return response.end(JSON.stringify(request.method === 'POST' ? { access_token: token } : { token }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
