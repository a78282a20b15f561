import { render } from '@skeg/testing';
import '@skeg/testing/matchers';
import { expect, test } from 'vitest';
import Redis from './module.ts';

test('runs a primary and its replicas, which find it by name', () => {
  const redis = render(Redis, { name: 'cache', values: { replicas: 3 } });

  expect(redis).toHaveObject('StatefulSet', 'cache', { spec: { replicas: 4, serviceName: 'cache-peers' } });
  expect(redis.get('StatefulSet').spec?.template.spec?.containers[0]?.env).toContainEqual({
    name: 'PRIMARY_HOST',
    value: 'cache-0.cache-peers',
  });
});

test('sends writes to the first pod only', () => {
  const redis = render(Redis, { name: 'cache' });

  expect(redis.get('Service', 'cache-primary').spec?.selector).toHaveProperty(
    ['statefulset.kubernetes.io/pod-name'],
    'cache-0',
  );
  expect(redis.get('Service', 'cache-read').spec?.selector).toEqual(
    redis.get('StatefulSet').spec?.selector.matchLabels,
  );
});

test('has a password generated unless one is given', () => {
  const given = render(Redis, { values: { password: 'long-enough-to-pass' } }).get('Secret');

  expect(render(Redis).get('Secret').metadata.annotations).toHaveProperty(['skeg.dev/generate']);
  expect(given.stringData).toEqual({ password: 'long-enough-to-pass' });
  expect(given.metadata.annotations).toBeUndefined();
  expect(() => render(Redis, { values: { password: 'short' } })).toRefuseValue('password');
});

test('gives each pod a volume of the size asked for', () => {
  const { spec } = render(Redis, { values: { storage: { size: '500Mi' } } }).get('StatefulSet');

  expect(spec?.volumeClaimTemplates?.[0]?.spec?.resources?.requests).toEqual({ storage: '500Mi' });
});
