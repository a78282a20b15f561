import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { skeg } from '#support/cli.ts';
import { authority, certificate } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';

test('manifests come from an https URL, whose token stays out of errors', async () => {
  const server = createServer(await certificate({ name: 'files', hosts: ['127.0.0.1'] }), (request, response) => {
    if (request.url === '/moved') response.writeHead(302, { location: '/a.yaml' }).end();
    else if (request.url === '/plain') response.writeHead(302, { location: 'http://127.0.0.1:1/' }).end();
    else if (request.url === '/a.yaml') response.end('{apiVersion: v1, kind: ConfigMap, metadata: {name: remote}}');
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const base = `https://127.0.0.1:${server.address().port}`;
  const trusting = { NODE_EXTRA_CA_CERTS: join(directoryWith({ 'ca.pem': authority }), 'ca.pem') };
  const build = (path, env = trusting) => skeg(['build', 'web', base + path], { env });

  expect((await build('/moved')).stdout).toContain('name: remote');
  expect((await build('/gone?token=hunter2')).stderr).toBe(
    `error: Cannot download ${base}/gone: the server answered 404 Not Found.\n`,
  );
  expect((await build('/plain')).stderr).toContain('redirects to a URL that is not https');
  expect((await build('/a.yaml', {})).stderr).toContain('NODE_EXTRA_CA_CERTS');
});
