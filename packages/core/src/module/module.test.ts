import { ApiObject, App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Module, synthesize } from '../index.ts';
import { joinName } from './names.ts';

const containers = [{ image: 'web:1', portNumber: 80 }];

function objectsOf(build, settings = {}) {
  class Shop extends Module.of(z.object({})) {
    readonly built = build(this);
  }
  return synthesize(Shop, { name: 'web', namespace: 'shop', ...settings }).objects;
}

class Server extends Module.of(z.object({ replicas: z.int().default(1) })) {
  readonly app = new kplus.Deployment(this, 'app', { replicas: this.values.replicas, containers });
}

describe('names', () => {
  test('are the instance and the construct ids, unless the author gives one', () => {
    const objects = objectsOf((module) => {
      new kplus.ConfigMap(new Construct(module, 'HTTPServer'), 'myConfig');
      new kplus.ConfigMap(module, 'other', { metadata: { name: 'Kept' } });
    });
    expect(objects.map(({ metadata }) => metadata.name)).toEqual(['web-http-server-my-config', 'Kept']);
  });

  test('of cluster-scoped objects hold the namespace, which the objects do not get', () => {
    const [role] = objectsOf((module) => new kplus.ClusterRole(module, 'reader'));
    expect([role.metadata.name, role.metadata.namespace]).toEqual(['web-shop-reader', undefined]);
  });

  test('are always DNS labels, and long ones that differ at the end stay different', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: 'grapheme', maxLength: 40 })), (ids) => {
        expect(joinName(['web', ...ids])).toMatch(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/);
        expect(joinName(['web', ...ids, 'a'], 'CronJob')).not.toBe(joinName(['web', ...ids, 'b'], 'CronJob'));
      }),
    );
    expect(joinName(['web', 'x'.repeat(50)], 'CronJob')).toHaveLength(52);
  });
});

test('objects get the recommended labels', () => {
  const settings = { moduleName: '@acme/store', moduleVersion: '1.0.0+b1' };
  expect(objectsOf((module) => new kplus.ConfigMap(module, 'a'), settings)[0].metadata.labels).toEqual({
    'app.kubernetes.io/name': 'store',
    'app.kubernetes.io/instance': 'web',
    'app.kubernetes.io/version': '1.0.0_b1',
    'app.kubernetes.io/managed-by': 'skeg',
  });
});

test.each([
  ['Deployment', kplus.Deployment],
  ['StatefulSet', kplus.StatefulSet],
  ['DaemonSet', kplus.DaemonSet],
])("a %s's selector, and all that uses it, survives a move", (_, Workload) => {
  const build = (scope) => {
    const metadata = { name: 'fixed' };
    const service = new kplus.Service(scope, 'service', { metadata, ports: [{ port: 80 }] });
    const workload = new Workload(scope, 'app', { metadata, containers, service, spread: true });
    service.select(workload);
    new kplus.NetworkPolicy(scope, 'policy', { metadata, selector: workload });
  };
  const before = objectsOf(build, { moduleVersion: '1.0.0' });
  const after = objectsOf((module) => build(new Construct(module, 'wrapper')), { moduleVersion: '2.0.0' });

  expect(after.map(({ spec }) => spec)).toEqual(before.map(({ spec }) => spec));
  expect(before[0].spec.selector).toEqual(before[1].spec.selector.matchLabels);
  expect(before[1].spec.template.metadata.labels).toMatchObject(before[0].spec.selector);
});

test('a module works twice inside another, with its own values, names and selectors', () => {
  const [a, b] = objectsOf((module) => [new Server(module, 'a'), new Server(module, 'b', { replicas: 3 })]);

  expect([a.metadata.name, b.metadata.name, b.metadata.namespace]).toEqual(['web-a-app', 'web-b-app', 'shop']);
  expect([a.spec.replicas, b.spec.replicas]).toEqual([1, 3]);
  expect(a.spec.selector).not.toEqual(b.spec.selector);
  expect(() => objectsOf((module) => new Server(module, 'a', { replcas: 1 } as never))).toThrow(
    'Did you mean "replicas"?',
  );
});

test('wrong values for an inner module are blamed on the code that gives them', () => {
  const giveWrongValues = (module) => new Server(module, 'a', { replicas: 'two' } as never);
  const stack = expect.stringMatching(/not a string\n +at giveWrongValues /);
  expect(() => objectsOf(giveWrongValues)).toThrow(expect.objectContaining({ stack }));
});

test("a plain chart inside a module gets the module's labels, and its namespace unless it has one", () => {
  const objects = objectsOf((module) => {
    const chart = new Chart(module, 'old');
    new kplus.ConfigMap(chart, 'a');
    new kplus.ClusterRole(chart, 'b');
    new kplus.ConfigMap(new Chart(module, 'far', { namespace: 'other' }), 'c');
  });

  expect(objects.map(({ metadata }) => [metadata.namespace, metadata.labels?.['app.kubernetes.io/instance']])).toEqual([
    ['shop', 'web'],
    [undefined, 'web'],
    ['other', 'web'],
  ]);
});

test('a module works in a plain cdk8s app, where a Service outside it finds its pods', () => {
  const chart = new Chart(new App(), 'chart', { namespace: 'plain' });
  const server = new Server(chart, 'web');
  new kplus.Service(chart, 'outside', { selector: server.app, ports: [{ port: 80 }] });
  const [deployment] = server.toJson();

  expect(deployment.metadata).toMatchObject({ name: 'web-app', namespace: 'plain' });
  expect(chart.toJson()[0].spec.selector).toEqual(deployment.spec.selector.matchLabels);
  expect([server instanceof Server, server instanceof Chart, chart instanceof Module]).toEqual([true, true, false]);
});

describe('dependencies', () => {
  test('order the objects and are written on them, across modules too', () => {
    const objects = objectsOf((module) => new Server(module, 'a').addDependency(new Server(module, 'b')));

    expect(objects.map(({ metadata }) => [metadata.name, metadata.annotations])).toEqual([
      ['web-b-app', undefined],
      ['web-a-app', { 'skeg.dev/depends-on': 'Deployment.apps/web-b-app' }],
    ]);
  });

  test('in a cycle are named', () => {
    const build = (module) => {
      const [a, b] = [new kplus.ConfigMap(module, 'a'), new kplus.ConfigMap(module, 'b')];
      a.node.addDependency(b);
      b.node.addDependency(a);
    };
    expect(() => objectsOf(build)).toThrow('ConfigMap/web-a -> ConfigMap/web-b -> ConfigMap/web-a');
  });
});

test('a number that JSON would turn into null is refused', () => {
  const props = { apiVersion: 'v1', kind: 'Thing', spec: { count: Number.NaN } };
  expect(() => objectsOf((module) => new ApiObject(module, 'a', props))).toThrow('spec.count is NaN');
});
