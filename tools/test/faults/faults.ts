import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange, Interceptor } from './proxy.ts';

/** The transient faults that a client must survive. */
export const faults = {
  '429': (exchange: Exchange) => exchange.refuse(429, { 'retry-after': '1' }),
  '500': (exchange: Exchange) => exchange.refuse(500),
  '503': (exchange: Exchange) => exchange.refuse(503),
  '504 after the server acted': (exchange: Exchange) => exchange.deliver().then(() => exchange.refuse(504)),
  reset: (exchange: Exchange) => exchange.reset(),
  'reset after the server acted': (exchange: Exchange) => exchange.deliver().then(exchange.reset),
  'half an answer': (exchange: Exchange) => (exchange.isWatch ? exchange.reset() : exchange.truncate()),
};

export type Fault = keyof typeof faults;

/**
 * Draws numbers in [0, 1) for requests. Each depends on the seed, the request and how often it has come, and not on
 * the order of concurrent requests or on the made-up `name` in them, so that a seed means the same in every run.
 */
export function dice(seed: number, name: string): (exchange: Exchange) => number {
  const counts = new Map<string, number>();
  return ({ method, url, isWrite, isWatch }) => {
    const path = url.pathname.replaceAll(name, '').replace(/\/namespaces\/[^/]+/, '');
    const key = [seed, method, path, isWrite, isWatch].join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return (
      createHash('sha256')
        .update(`${key},${counts.get(key)}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  };
}

/** Strikes a share of the requests with faults, each drawn by the dice, and notes them in `struck`. */
export function storm(roll: (exchange: Exchange) => number, share: number, struck: Fault[]): Interceptor {
  const names = Object.keys(faults) as Fault[];
  return (exchange) => {
    const fault = names[Math.floor((roll(exchange) / share) * names.length)];
    if (!fault) return exchange.relay();
    struck.push(fault);
    return faults[fault](exchange);
  };
}

/**
 * Lets writes through one at a time, concurrent ones in an order drawn by the dice. When the server has taken the
 * write of this number, `strike` is called, and neither its answer nor any later write gets through.
 */
export function cutAfterWrite(number: number, roll: (exchange: Exchange) => number, strike: () => void): Interceptor {
  let queue: Promise<unknown> = Promise.resolve();
  let count = 0;
  return async (exchange) => {
    if (!exchange.isWrite) return exchange.relay();
    await sleep(roll(exchange) * 30);
    queue = queue.then(() => {
      if (++count < number) return exchange.relay();
      return count === number ? exchange.deliver().then(strike) : undefined;
    });
    return queue;
  };
}
