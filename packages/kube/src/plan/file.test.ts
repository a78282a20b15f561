import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadPlan } from './file.ts';

const text = readFileSync(new URL('./fixtures/format-1.plan', import.meta.url), 'utf8');
const key = () => 'the key of the fixture';

test('a plan in format 1 can be read, however its JSON is laid out', () => {
  expect(loadPlan(JSON.stringify(JSON.parse(text)), 'web.plan', key)).toMatchObject({
    server: 'https://cluster.example',
    permissions: { force: true },
    desired: { name: 'web', objects: [{ kind: 'ConfigMap' }, { data: { password: btoa('swordfish') } }] },
    generated: { 'Secret/shop-fixture/auth': { salt: expect.any(String) } },
    expectations: { revision: 0, objects: { 'Secret/shop-fixture/auth': { action: 'create' } } },
  });
});

test.each([
  ['whose readable part was edited', text.replace('hello', 'howdy'), /web.plan has been altered/],
  ['in a newer format', text.replace('"format": 1', '"format": 2'), /has format 2, and this Skeg reads format 1/],
  ['that is cut short', text.slice(0, -20), /is not a plan file, or is cut short/],
  ['that is other JSON', 'null', /is not a plan file/],
])('a plan %s is refused', (_, bad, message) => {
  expect(() => loadPlan(bad, 'web.plan', key)).toThrow(message);
});

test('a plan is refused with another key', () => {
  expect(() => loadPlan(text, 'web.plan', () => 'some other key')).toThrow(/saved with another key/);
});
