import { BlockList, isIP } from 'node:net';
import { KubeError } from '../error.ts';
import type { Environment } from './kubeconfig.ts';

/** A URL's host name, without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** The proxy for a server: the kubeconfig's, else the environment's by the rules of Go, which kubectl follows. */
export function proxyFor(server: URL, proxyUrl: string | undefined, env: Environment): URL | undefined {
  if (proxyUrl) return parseProxy(proxyUrl, "The kubeconfig's proxy-url");
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const address = env[variable] || env[variable.toLowerCase()];
  const exempt = ['localhost', '127.0.0.0/8', '::1', ...(env.NO_PROXY || env.no_proxy || '').split(',')];
  if (!address || exempt.some((rule) => exempts(rule.trim().toLowerCase(), server))) return undefined;
  return parseProxy(address.includes('://') ? address : `http://${address}`, variable);
}

function parseProxy(address: string, source: string): URL {
  if (URL.canParse(address) && /^(https?|socks5h?):/i.test(address)) return new URL(address);
  // The address is not quoted: it may hold a password.
  throw new KubeError('invalid-kubeconfig', `${source} is not an http, https or socks5 URL.`);
}

function exempts(rule: string, server: URL): boolean {
  if (rule === '*') return true;
  const host = hostOf(server);
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return inNetwork(host, network, Number(bits));
  const [, name = rule, port] = isIP(rule) ? [] : (/^\[?(.*?)\]?(?::(\d+))?$/.exec(rule) ?? []);
  if (!name || (port && port !== (server.port || (server.protocol === 'https:' ? '443' : '80')))) return false;
  if (isIP(name)) return inNetwork(host, name, isIP(name) === 4 ? 32 : 128);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function inNetwork(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(host, family);
}
