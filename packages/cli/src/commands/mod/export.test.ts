import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, skeg } from '#support/cli.ts';
import { directoryWith, writeFiles } from '#support/files.ts';
import { program } from '#support/programs.ts';

test('the JSON Schema that mod init writes for values.yaml is refreshed by mod export', async () => {
  const cwd = directoryWith();
  const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
  await skeg(['mod', 'init', '.'], { cwd });
  expect(read('values.yaml')).toContain('$schema=./values.schema.json');
  const first = read('values.schema.json');
  writeFiles(cwd, {
    'module.ts': read('module.ts').replaceAll('values.port', 'values.listen').replace('  port:', '  listen:'),
  });
  await skeg(['mod', 'export', '--format', 'jsonschema', '--out', 'values.schema.json'], { cwd });
  expect(first).toContain('"port"');
  expect(read('values.schema.json')).toBe(first.replace('"port"', '"listen"'));
});

test('cue reads the exported schema, and the objects that build prints', async () => {
  const cwd = directoryWith({
    'web.ts': `import { Module } from '@skeg/core';
      import { ConfigMap } from '@skeg/core/k8s';
      import { z } from 'zod';
      const Values = z.object({ note: z.string().max(9).refine((text) => text !== 'no').default('a\\n"b"') });
      export default class Web extends Module.of(Values) {
        readonly settings = new ConfigMap(this, 'settings', { data: { note: this.values.note } });
      }`,
    'long.yaml': 'note: far too long\n',
  });
  const cue = async (args: string[], input?: string) =>
    run(await program('cue'), args, { cwd, input, env: { CUE_REGISTRY: 'none' } });
  const exported = await skeg(['mod', 'export', 'web.ts', '--out', 'schema.cue'], { cwd });
  expect(exported.stderr).toContain('note: a custom refinement is not checked');
  expect((await cue(['vet', '-c', '-d', '#Values', 'schema.cue', 'long.yaml'])).stderr).toContain('MaxRunes(9)');

  const { stdout } = await skeg(['build', 'web', 'web.ts', '-o', 'cue'], { cwd });
  expect(JSON.parse((await cue(['export', 'cue:', '-'], stdout)).stdout)).toMatchObject({
    kind: 'List',
    items: [{ kind: 'ConfigMap', data: { note: 'a\n"b"' } }],
  });
});
