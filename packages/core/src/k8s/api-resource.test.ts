import { JsonPatch, Lazy, Testing } from 'cdk8s';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ApiResource, ConfigMap, HorizontalPodAutoscaler, Namespace, Service } from './index.ts';

class Anything extends ApiResource {
  static readonly apiVersion = 'skeg.example/v1';
  static readonly kind = 'Anything';
}

test('a construct knows its kind, and the preferred version has the plain name', () => {
  expect(new Namespace(Testing.chart(), 'a').toJson()).toMatchObject({ apiVersion: 'v1', kind: 'Namespace' });
  expect([Namespace.scope, Service.scope]).toEqual(['Cluster', 'Namespaced']);
  expect(HorizontalPodAutoscaler.apiVersion).toBe('autoscaling/v2');
});

test('any data is rendered as it is written, with its nulls and odd keys', () => {
  const key = fc.constantFrom('a', '__proto__', 'constructor', 'toString', 'resolve', 'value');
  const nested = fc.array(fc.tuple(key, fc.jsonValue({ maxDepth: 2 }))).map((entries) => Object.fromEntries(entries));
  fc.assert(
    fc.property(nested, (spec) => {
      const metadata = { name: 'a', creationTimestamp: null, annotations: {}, labels: { constructor: 'x' } };
      const rendered = new Anything(Testing.chart(), 'a', { metadata, spec, data: null }).toJson();
      const entries = (data: unknown): unknown =>
        typeof data === 'object' && data ? new Map(Object.entries(data).map(([k, v]) => [k, entries(v)])) : data;
      expect(entries(rendered)).toEqual(
        entries({ apiVersion: 'skeg.example/v1', kind: 'Anything', metadata, spec, data: null }),
      );
    }),
  );
});

test("cdk8s's lazy values, patches and metadata work, and props may be filled in later", () => {
  const data: Record<string, string> = { lazy: Lazy.any({ produce: () => 'late' }) };
  const map = new ConfigMap(Testing.chart(), 'a', { data });
  data.added = 'after';
  map.metadata.addLabel('team', 'shop');
  map.addJsonPatch(JsonPatch.add('/immutable', true));
  expect(map.toJson()).toMatchObject({
    metadata: { labels: { team: 'shop' } },
    data: { lazy: 'late', added: 'after' },
    immutable: true,
  });
});
