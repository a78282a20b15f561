import { join } from 'node:path';
import { expect, test } from 'vitest';
import { client, freshNamespace, newUser } from '#support/cluster.ts';
import { directoryWith } from '#support/files.ts';

const namespace = await freshNamespace();
const directory = directoryWith({
  'module.ts': `
    import { Module } from '@skeg/core';
    import { ConfigMap } from 'cdk8s-plus-28';
    import { z } from 'zod';

    export default class Pages extends Module.of(z.object({ count: z.int().default(2) })) {
      readonly pages = Array.from({ length: this.values.count }, (_, index) => new ConfigMap(this, 'page' + index));
    }`,
  'comments.yaml': '# Nothing today\n---\n',
  'list.json': '{"apiVersion":"v1","kind":"List","items":[]}',
});

test('a render that is suddenly empty prunes nothing until that is asked for', async () => {
  const user = await newUser();
  const apply = (...args: string[]) => user.skeg(['apply', 'pages', '-n', namespace, '--yes', ...args], { input: '' });
  const pages = () =>
    client.list({ apiVersion: 'v1', kind: 'ConfigMap' }, { namespace, labelSelector: 'skeg.dev/instance' });
  const module = join(directory, 'module.ts');
  expect(await apply(module)).toMatchObject({ code: 0 });

  user.reset();
  const sources = [
    [module, '--set', 'count=0'],
    [join(directory, 'comments.yaml')],
    [join(directory, 'list.json')],
    ['-'],
  ];
  for (const outcome of await Promise.all(sources.map((source) => apply(...source)))) {
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('--allow-empty') });
  }
  expect(user.writes()).toEqual([]);
  expect(await pages()).toHaveLength(2);

  expect(await apply(module, '--set', 'count=0', '--allow-empty')).toMatchObject({ code: 0 });
  expect(await pages()).toEqual([]);
});
