import { publishVersion } from '@skeg/oci';
import { expect, test } from 'vitest';
import { repositoryAt } from '#support/artifacts.ts';
import { freshNamespace, get, skeg } from '#support/cluster.ts';
import { storedModule } from '#support/published.ts';
import { startRegistry } from '#support/registry.ts';

test('an instance from a registry records its digest, and is listed when a newer version is out', async () => {
  const [registry, namespace] = await Promise.all([startRegistry(), freshNamespace()]);
  const source = `oci://${registry.host}/web`;
  for (const version of ['1.0.0', '2.0.0', '3.0.0-rc.1']) {
    await publishVersion(repositoryAt(registry.host, 'web'), storedModule(version), version);
  }
  const inNamespace = (...args: string[]) => skeg([...args, '-n', namespace]);
  const applied = await Promise.all([
    inNamespace('apply', 'old', source, '-v', '^1'),
    inNamespace('apply', 'new', source),
  ]);
  expect(applied).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(await get('configmap/old', namespace)).toMatchObject({ data: { version: '1.0.0' } });

  const { digest } = storedModule('1.0.0').descriptor;
  expect(JSON.parse((await inNamespace('list', '--outdated', '-o', 'json')).stdout)).toMatchObject([
    { name: 'old', latest: '2.0.0', source: { reference: source, version: '1.0.0', digest } },
  ]);
  expect((await inNamespace('diff', 'old', source, '-v', '2.0.0')).stdout).toMatch(/\+.*version: .*2\.0\.0/);

  await registry.stop();
  expect(await inNamespace('list', '--outdated')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${namespace}/old could not be checked`),
  });
});
