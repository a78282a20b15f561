import type { Agent } from 'node:http';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';

/**
 * An agent that goes through a proxy. The signal ends a tunnel that is still being opened.
 * The SOCKS library takes no signal, and gives up by itself after 30 s.
 */
export function proxyAgent(proxy: URL, server: URL, signal: AbortSignal): Agent {
  if (proxy.protocol.startsWith('socks')) {
    // Go lets the proxy resolve names, which this library calls socks5h.
    const address = proxy.href.replace(/^socks5:/, 'socks5h:');
    return new SocksProxyAgent(address, { keepAlive: true });
  }
  return new (server.protocol === 'https:' ? HttpsProxyAgent : HttpProxyAgent)(proxy, { keepAlive: true, signal });
}
