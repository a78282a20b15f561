import { render } from '@skeg/testing';
import '@skeg/testing/matchers';
import { expect, test } from 'vitest';
import Storefront from './module.ts';

test('is open to anyone, and knows where checkout is', () => {
  const storefront = render(Storefront, { values: { checkout: 'http://pay' } });

  expect(storefront.objects.map(({ kind }) => kind)).toEqual(['Deployment', 'Service']);
  expect(storefront.get('Deployment').spec?.template.spec?.containers[0]?.env).toEqual([
    { name: 'CHECKOUT_URL', value: 'http://pay' },
  ]);
});

test('refuses a tier that the platform does not have', () => {
  expect(() => render(Storefront, { values: { tier: 'gold' as never } })).toRefuseValue('tier');
});
