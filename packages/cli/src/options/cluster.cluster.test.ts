import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { authority, certificate, server, skeg } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';
import { listen, tunnelTo } from '#support/servers.ts';

// Proxies and exec plugins are loaded on demand, which only the bundle can show to work.
const { cert, key } = await certificate({ name: 'root', groups: ['system:masters'] });
const apiVersion = 'client.authentication.k8s.io/v1';
const credential = { apiVersion, kind: 'ExecCredential', status: { clientCertificateData: cert, clientKeyData: key } };
const plugin = `console.error('Open your browser'); console.log(${JSON.stringify(JSON.stringify(credential))});`;

function statusThrough(proxy: string, ...flags: string[]) {
  const config = JSON.stringify({
    contexts: [{ name: 'far', context: { cluster: 'far', user: 'far', namespace: 'its-own' } }],
    clusters: [{ name: 'far', cluster: { server, 'certificate-authority': 'ca', 'proxy-url': proxy } }],
    users: [{ name: 'far', user: { exec: { apiVersion, command: process.execPath, args: ['-e', plugin] } } }],
  });
  const kubeconfig = join(directoryWith({ config, ca: authority }), 'config');
  return skeg(['status', 'web', '--kubeconfig', kubeconfig, '--context', 'far', ...flags]);
}

test.concurrent.each(['http', 'socks5'] as const)(
  "the CLI logs in with a plugin, goes through a proxy (%s) and uses the context's namespace",
  async (protocol) => {
    const proxy = await tunnelTo(Number(new URL(server).port), protocol);
    const { stderr } = await statusThrough(`${protocol}://127.0.0.1:${proxy.port}`);
    expect(stderr).toMatch(/^Open your browser\nerror: There is no instance "web" in the namespace its-own/);
    expect(proxy.asked).not.toEqual([]);
  },
);

test.concurrent('a silent proxy does not keep the CLI alive', async () => {
  const proxy = `http://127.0.0.1:${await listen(createServer())}`;
  expect(await statusThrough(proxy, '--request-timeout', '200ms')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('gave no answer in 0.2 s'),
  });
});
