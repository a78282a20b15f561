import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pushImage, repositoryAt } from '#support/artifacts.ts';
import { freshNamespace, get, skeg } from '#support/cluster.ts';
import { cosign, cosignKeys, keyPassword, offlineSigning } from '#support/cosign.ts';
import { directoryWith } from '#support/files.ts';
import { startRegistry } from '#support/registry.ts';

const [outside, inside, keys] = await Promise.all([startRegistry(), startRegistry(), cosignKeys()]);
const env = { COSIGN_PASSWORD: keyPassword, SKEG_CACHE_DIR: directoryWith() };
const image = await pushImage(repositoryAt(outside.host, 'nginx'), 'v1');
const module = directoryWith({
  'package.json': '{"name": "web", "version": "1.0.0", "type": "module"}',
  'module.ts': `
    import { Module } from '@skeg/core';
    import { Deployment } from '@skeg/core/k8s';
    import { z } from 'zod';

    const labels = { app: 'web' };
    const spec = { containers: [{ name: 'web', image: '${outside.host}/nginx:v1' }] };
    export default class Web extends Module.of(z.object({})) {
      app = new Deployment(this, 'app', { spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } } });
    }`,
});

async function succeed(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await skeg(args, { env });
  expect(code, stderr).toBe(0);
  return stdout;
}

test('a signed module crosses an air gap, and runs the copied image', async () => {
  const [origin, mirror, file] = [
    `oci://${outside.host}/web`,
    `oci://${inside.host}/web`,
    join(directoryWith(), 'web.tar'),
  ];
  const pushed = await succeed('mod', 'push', module, origin, '--pin-images', '--sign', keys.key);
  const digest = pushed.trim().split('@')[1];
  await cosign(['sign', '--key', keys.key, ...offlineSigning.bundle, `${outside.host}/nginx@${image.digest}`]);
  await succeed('artifact', 'copy', origin, file);
  await outside.stop();
  expect(await succeed('artifact', 'copy', file, mirror)).toBe(`${mirror}@${digest}\n`);

  const namespace = await freshNamespace();
  await succeed('apply', 'web', mirror, '-n', namespace, '--verify', keys.pub, '--no-wait');
  const copied = `${inside.host}/web@${image.digest}`;
  expect(await get('deploy/web-app', namespace)).toMatchObject({
    spec: { template: { spec: { containers: [{ image: copied }] } } },
  });

  const verify = ['verify', '--key', keys.pub, '--insecure-ignore-tlog'];
  for (const args of [
    [copied],
    [`${inside.host}/web:1.0.0`],
    ['--new-bundle-format=false', `${inside.host}/web:1.0.0`],
  ]) {
    expect(await cosign([...verify, ...args])).toMatchObject({ code: 0 });
  }
});
