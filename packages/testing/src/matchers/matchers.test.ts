import { describe, expect, test } from 'vitest';
import Shop from '../render/fixtures/shop.ts';
import { render } from '../render/render.ts';
import './index.ts';

const shop = render(Shop);

function failureOf(assertion: () => void) {
  try {
    assertion();
  } catch (error) {
    return error;
  }
  throw new Error('The assertion held.');
}

describe('toHaveObject', () => {
  test('matches by kind, name and some of the fields', () => {
    expect(shop).toHaveObject('Deployment');
    expect(shop.objects).toHaveObject('ConfigMap', 'test-about');
    expect(shop).toHaveObject('ConfigMap', { data: { kubernetes: expect.stringMatching(/^1\./) } });
    expect(shop).toHaveObject('Deployment', 'test-app', {
      spec: { paused: undefined, template: { spec: { containers: [{ ports: [{ containerPort: 8080 }] }] } } },
    });
    expect(shop).not.toHaveObject('Ingress');
    expect(shop).not.toHaveObject('Deployment', { spec: { replicas: undefined } });
    expect(shop).not.toHaveObject('Deployment', { spec: { template: { spec: { containers: [] } } } });
  });

  test('shows only the fields in question when they differ', () => {
    expect(failureOf(() => expect(shop).toHaveObject('Deployment', { spec: { replicas: 3 } }))).toEqual(
      expect.objectContaining({
        message: 'Deployment/test-app does not have these fields.',
        actual: { spec: { replicas: 2 } },
        expected: { spec: { replicas: 3 } },
      }),
    );
  });

  test('names what is there when the object is absent, or should be', () => {
    expect(() => expect(shop).toHaveObject('Service')).toThrow('no Service.\nIt has:\n  Deployment/test-app');
    expect(() => expect(shop).not.toHaveObject('Widget')).toThrow('but has Widget/test-widget');
    expect(() => expect(Shop).not.toHaveObject('Widget')).toThrow('takes what render() returns');
  });
});

test('toHaveObjectCount counts one kind', () => {
  expect(shop).toHaveObjectCount('ConfigMap', 2);
  expect(() => expect(shop).toHaveObjectCount('ConfigMap', 1)).toThrow('1 of the kind ConfigMap, but has 2');
});

describe('toRefuseValue', () => {
  const withValues = (values) => () => render(Shop, { values });

  test('matches the path and the message of any refusal', () => {
    const bad = withValues({ replicas: -1, tls: { hots: 'a' } });
    expect(bad).toRefuseValue('replicas');
    expect(bad).toRefuseValue('tls.hots', /Did you mean "host"/);
    expect(bad).not.toRefuseValue('tls');
    expect(bad).not.toRefuseValue('replicas', 'unknown value');
  });

  test('says what happened instead', () => {
    expect(() => expect(withValues({})).toRefuseValue('replicas')).toThrow('but accepts the values');
    expect(() => expect(withValues({ a: 1 })).toRefuseValue('replicas')).toThrow('but says:\n  a: unknown value');
    expect(() => expect(() => JSON.parse('')).not.toRefuseValue('replicas')).toThrow(SyntaxError);
  });
});
