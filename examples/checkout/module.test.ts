import { render } from '@skeg/testing';
import '@skeg/testing/matchers';
import { expect, test } from 'vitest';
import Checkout from './module.ts';

test('is critical, and admits only the storefront', () => {
  const checkout = render(Checkout, { name: 'checkout' });

  expect(checkout).toHaveObject('Service', 'checkout-app');
  expect(checkout.get('Deployment').spec?.replicas).toBe(3);
  expect(checkout.get('NetworkPolicy').spec?.ingress?.[0]?.from).toEqual([
    { namespaceSelector: {}, podSelector: { matchLabels: { 'platform.example/team': 'storefront' } } },
  ]);
});
