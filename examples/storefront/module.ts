import { image, Module } from '@skeg/core';
import { tier, WebService } from '@skeg-examples/platform';
import { z } from 'zod';

const Values = z.object({
  image: image({ repository: 'registry.example/storefront', tag: '1.0.0' }),
  tier,
  checkout: z.string().default('http://checkout-app').describe('Address of the checkout service'),
});

export default class Storefront extends Module.of(Values) {
  readonly app = new WebService(this, 'app', {
    team: 'storefront',
    tier: this.values.tier,
    image: this.values.image,
    env: { CHECKOUT_URL: this.values.checkout },
  });
}
