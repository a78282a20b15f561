import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { directoryWith } from '#support/files.ts';
import { locatePrograms } from './locate.ts';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');

function programsIn(...names: string[]): string {
  const directory = directoryWith(
    Object.fromEntries(names.map((name) => [name, '#!/bin/sh\necho Kubernetes v1.31.4\n'])),
  );
  for (const name of names) chmodSync(join(directory, name), 0o755);
  return directory;
}

/** Serves releases as Kubernetes and etcd lay them out. Each program's content is its path. */
async function releases(alter = (_path: string, content) => content) {
  const folder = `etcd-v3.6.5-linux-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const archive = create({ cwd: directoryWith({ [`${folder}/etcd`]: 'etcd' }), gzip: true, sync: true }, [
    folder,
  ]).read();
  const asked: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    asked.push(url);
    const sums = `${sha256('other')}  other.zip\n${sha256(archive)}  ${folder}.tar.gz\n`;
    const etcd = url.endsWith('SHA256SUMS') ? sums : archive;
    const content = alter(
      url,
      url.startsWith('/etcd') ? etcd : url.endsWith('.sha256') ? sha256(url.slice(0, -7)) : url,
    );
    response.writeHead(content ? 200 : 404).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  return { sites: { kubernetes: `${base}/kubernetes`, etcd: `${base}/etcd` }, asked };
}

test('KUBEBUILDER_ASSETS comes before PATH, and nothing is fetched that is there', async () => {
  const { sites, asked } = await releases();
  const assets = programsIn('etcd', 'kube-apiserver');
  const PATH = programsIn('etcd', 'kube-controller-manager', 'kube-scheduler');
  expect(await locatePrograms({ sites, env: { KUBEBUILDER_ASSETS: assets, PATH } })).toEqual({
    etcd: join(assets, 'etcd'),
    'kube-apiserver': join(assets, 'kube-apiserver'),
    'kube-controller-manager': join(PATH, 'kube-controller-manager'),
    'kube-scheduler': join(PATH, 'kube-scheduler'),
  });
  expect(asked).toEqual([]);
});

test.runIf(process.platform === 'linux')('without conda, the releases are downloaded once', async () => {
  const { sites, asked } = await releases();
  const env = { SKEG_CACHE_DIR: directoryWith() };
  const programs = await locatePrograms({ sites, env });
  expect(readFileSync(programs.etcd, 'utf8')).toBe('etcd');
  expect(readFileSync(programs['kube-scheduler'], 'utf8')).toMatch(/v1\.34\.3\/bin\/linux\/\w+\/kube-scheduler$/);
  expect(statSync(programs['kube-scheduler']).mode & 0o100).toBeTruthy();
  expect(await locatePrograms({ sites, env })).toEqual(programs);
  expect(asked).toHaveLength(8);
});

test.runIf(process.platform === 'linux')(
  'controllers are fetched in the version of the API server that is there',
  async () => {
    const { sites } = await releases();
    const env = { SKEG_CACHE_DIR: directoryWith(), KUBEBUILDER_ASSETS: programsIn('etcd', 'kube-apiserver') };
    const programs = await locatePrograms({ sites, env });
    expect(readFileSync(programs['kube-controller-manager'], 'utf8')).toContain('/v1.31.4/');
  },
);

test.runIf(process.platform === 'linux').each([
  ['is altered', (path, content) => (path.endsWith('.gz') ? 'altered' : content), 'has the SHA-256'],
  ['has no checksum', (path, content) => (path.endsWith('SUMS') ? '<html>' : content), 'has no checksum'],
  ['is missing', (path, content) => (path.endsWith('.gz') ? undefined : content), 'answered 404'],
])('a download that %s is refused and not kept', async (_, alter, message) => {
  const { sites } = await releases(alter);
  const cache = directoryWith();
  await expect(locatePrograms({ sites, env: { SKEG_CACHE_DIR: cache } })).rejects.toThrow(message);
  expect(readdirSync(join(cache, 'programs/etcd-v3.6.5'))).toEqual([]);
});
