import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { readAccess } from '@skeg/testing/cluster';
import { kubeconfig } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';

/** One request on its way to the real API server, and what can be done to it. */
export interface Exchange {
  readonly method: string;
  /** It may be changed before the request is sent on. */
  readonly url: URL;
  readonly token: string | undefined;
  /** Whether it asks for a change. A dry run does not. */
  readonly isWrite: boolean;
  readonly isWatch: boolean;
  /** Sends it on, and the server's answer back. */
  relay(): Promise<void>;
  /** Sends it on, and keeps the server's answer from the client. */
  deliver(): Promise<void>;
  /** Sends it on, and breaks the connection inside the answer. */
  truncate(): Promise<void>;
  /** Answers with an error in the server's place. */
  refuse(status: number, headers?: Record<string, string>): void;
  /** Breaks the connection. */
  reset(): void;
}

/** Decides what becomes of each request. */
export type Interceptor = (exchange: Exchange) => unknown;

export interface FaultProxy {
  /** A kubeconfig that leads through the proxy. */
  readonly kubeconfig: string;
  close(): void;
}

const access = readAccess(kubeconfig);
const agent = new Agent({ keepAlive: true, ca: access.ca, cert: access.cert, key: access.key });

/** Starts an HTTPS proxy to the shared cluster. It acts there as the administrator, whoever `user` claims to be. */
export async function startProxy(intercept: Interceptor, user: object = { token: 'any' }): Promise<FaultProxy> {
  const server = createServer({ cert: access.cert, key: access.key }, async (incoming, outgoing) => {
    try {
      await intercept(exchangeOf(incoming, await buffer(incoming), outgoing));
    } catch (error) {
      // A client that goes away in the middle of an answer is what these tests are about.
      if (!incoming.socket.destroyed) throw error;
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const cluster = {
    server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    'certificate-authority-data': Buffer.from(access.ca).toString('base64'),
  };
  const file = join(directoryWith(), 'kubeconfig');
  const config = {
    'current-context': 'faulty',
    contexts: [{ name: 'faulty', context: { cluster: 'faulty', user: 'faulty' } }],
    clusters: [{ name: 'faulty', cluster }],
    users: [{ name: 'faulty', user }],
  };
  writeFileSync(file, JSON.stringify(config));
  return { kubeconfig: file, close: () => server.close().closeAllConnections() };
}

function exchangeOf(incoming: IncomingMessage, body: Buffer, outgoing: ServerResponse): Exchange {
  const { method = 'GET', headers: { authorization, host: _, ...headers } = {} } = incoming;
  const url = new URL(incoming.url ?? '', access.server);
  const dryRun = url.searchParams.has('dryRun') || (method === 'DELETE' && body.includes('"dryRun"'));
  const send = async (): Promise<IncomingMessage> => {
    const [answer] = await once(request(url, { method, headers, agent }).end(body), 'response');
    return answer;
  };
  const reset = (): void => void incoming.socket.destroy();
  return {
    method,
    url,
    token: authorization?.replace('Bearer ', ''),
    isWrite: method !== 'GET' && !dryRun && !url.pathname.endsWith('reviews'),
    isWatch: url.searchParams.has('watch'),
    reset,
    async relay() {
      const answer = await send();
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      // Either end may break off. The pipeline then closes the other, as a real proxy would.
      await pipeline(answer, outgoing).catch(() => {});
    },
    async deliver() {
      const answer = await send();
      await (method === 'GET' ? answer.destroy() : buffer(answer));
    },
    async truncate() {
      const answer = await send();
      const [first] = await once(answer, 'data');
      answer.destroy();
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).write(first.subarray(0, first.length >> 1), reset);
    },
    refuse(code, extra = {}) {
      const status = { kind: 'Status', apiVersion: 'v1', status: 'Failure', message: 'injected fault', code };
      outgoing.writeHead(code, { 'content-type': 'application/json', ...extra }).end(JSON.stringify(status));
    },
  };
}
