import { execFile } from 'node:child_process';
import { createCipheriv, createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Descriptor, describe, mediaTypes, packDirectory, publishVersion, Repository } from '@skeg/oci';
import { launchRegistry } from '../registry/server.ts';
import { cliPath } from '../workspace.ts';

const megabyte = 1_000_000;
const layerMegabytes = [1000, 200, 200, 100];

// On Linux a process inherits its parent's maxRSS, so the kernel's own high-water mark is read where there is one.
const reportPeak = `data:text/javascript,${encodeURIComponent(`
  import { existsSync, readFileSync, writeSync } from 'node:fs';
  process.on('exit', () => {
    const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
    writeSync(2, 'peak ' + (/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS));
  });`)}`;

/** Measures the time and peak memory of `skeg artifact copy` for an artifact with a 1.5 GB image. */
export default async function benchCopy(): Promise<void> {
  const [origin, mirror] = await Promise.all([launchRegistry(), launchRegistry({ mode: 'tls' })]);
  const directory = mkdtempSync(join(tmpdir(), 'skeg-bench-'));
  const env = { ...process.env, DOCKER_CONFIG: directory, SKEG_CACHE_DIR: directory, SKEG_CA_FILE: mirror.caFile };
  try {
    const repository = new Repository({ registry: origin.host, repository: 'app' }, { env });
    await pushLargeImage(repository, 'image');
    const contents = { version: '1.0.0', images: [{ reference: `${origin.host}/app:image` }], dependencies: [] };
    await publishVersion(repository, packDirectory([{ path: 'file', data: '' }], contents), '1.0.0');

    const file = join(directory, 'app.tar');
    const rows: Record<string, object> = {};
    for (const [name, from, to] of [
      ['registry to registry (TLS)', repository.name, `oci://${mirror.host}/direct`],
      ['registry (TLS) to tar', `oci://${mirror.host}/direct`, file],
      ['tar to registry (TLS)', file, `oci://${mirror.host}/loaded`],
      ['again, with nothing to send', file, `oci://${mirror.host}/loaded`],
    ] as const) {
      const args = ['--import', reportPeak, cliPath, 'artifact', 'copy', from, to];
      const started = performance.now();
      const { stderr } = await promisify(execFile)(process.execPath, args, { env });
      rows[name] = {
        seconds: Math.round((performance.now() - started) / 100) / 10,
        'peak MB': Math.round((Number(/peak (\d+)$/.exec(stderr)?.[1]) * 1024) / megabyte),
      };
    }
    console.log(`skeg artifact copy, with layers of ${layerMegabytes.join(', ')} MB`);
    console.table(rows);
  } finally {
    await Promise.all([origin.stop(), mirror.stop()]);
    rmSync(directory, { recursive: true, force: true });
  }
}

async function pushLargeImage(repository: Repository, tag: string): Promise<void> {
  const layers: Descriptor[] = [];
  for (const [seed, megabytes] of layerMegabytes.entries()) {
    const hash = createHash('sha256');
    for await (const chunk of noise(seed, megabytes)) hash.update(chunk);
    const layer = {
      mediaType: mediaTypes.archive,
      digest: `sha256:${hash.digest('hex')}`,
      size: megabytes * megabyte,
    } as const;
    await repository.write(layer, async () => noise(seed, megabytes));
    layers.push(layer);
  }
  const config = describe('application/vnd.oci.image.config.v1+json', Buffer.from('{}'));
  await repository.write(config, Buffer.from('{}'));
  const data = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType: mediaTypes.manifest, config, layers }));
  await repository.write(describe(mediaTypes.manifest, data), data);
  await repository.tag(describe(mediaTypes.manifest, data), tag);
}

async function* noise(seed: number, megabytes: number): AsyncGenerator<Buffer> {
  const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16));
  const zeros = Buffer.alloc(megabyte);
  for (let count = 0; count < megabytes; count++) yield cipher.update(zeros);
}
