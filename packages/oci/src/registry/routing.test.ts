import { expect, test } from 'vitest';
import { parseChallenge } from './challenge.ts';
import { checkScheme, isLoopback, proxyFor } from './routing.ts';

test.each([
  ['localhost:5000', true],
  ['127.8.0.1', true],
  ['[::1]:5000', true],
  ['127.0.0.1.registry.example', false],
  ['localhost.registry.example', false],
  ['192.0.2.1', false],
])('whether %s is this machine: %s', (host, expected) => {
  expect(isLoopback(new URL(`https://${host}`))).toBe(expected);
});

test.each([
  ['https://registry.example', 'https://storage.example', false, true],
  ['https://registry.example', 'http://storage.example', false, false],
  ['https://registry.example', 'http://127.0.0.1', false, false],
  ['https://registry.example', 'http://storage.example', true, true],
  ['http://127.0.0.1', 'http://127.0.0.2', false, true],
  ['http://127.0.0.1', 'http://storage.example', false, false],
  ['http://127.0.0.1', 'file:///tmp/blob', true, false],
])('%s may send Skeg to %s (insecure: %s): %s', (registry, url, insecure, allowed) => {
  const check = () => checkScheme(new URL(url), new URL(registry), insecure);
  if (allowed) expect(check).not.toThrow();
  else expect(check).toThrow('not HTTPS');
});

test.each([
  ['https://registry.example', '', true],
  ['https://localhost:5000', '', false],
  ['http://registry.example', '', false],
  ['https://registry.example', '*', false],
  ['https://a.registry.example', 'other, .registry.example', false],
  ['https://myregistry.example', 'registry.example', true],
  ['https://registry.example:5000', 'registry.example:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://198.51.100.7', '192.0.2.0/24,::/999', true],
])('%s with NO_PROXY=%s uses HTTPS_PROXY: %s', (url, NO_PROXY, proxied) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.example:3128', NO_PROXY });
  expect(proxy?.href).toBe(proxied ? 'http://proxy.example:3128/' : undefined);
});

test('challenges are read with commas in their values, and a token is preferred', () => {
  const header = 'Basic realm="x", Bearer realm="https://auth.example/t",service=reg,scope="repository:a:pull,push"';
  expect(parseChallenge(header)).toEqual({
    scheme: 'bearer',
    realm: 'https://auth.example/t',
    service: 'reg',
    scopes: ['repository:a:pull,push'],
  });
  expect(parseChallenge('BASIC realm="bearer"')).toEqual({ scheme: 'basic' });
  expect(parseChallenge('Negotiate')).toBeUndefined();
});
