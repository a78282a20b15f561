import { image, Module } from '@skeg/core';
import { tier, WebService } from '@skeg-examples/platform';
import { z } from 'zod';

const Values = z.object({
  image: image({ repository: 'registry.example/checkout', tag: '1.0.0' }),
  tier: tier.default('critical'),
});

export default class Checkout extends Module.of(Values) {
  readonly app = new WebService(this, 'app', { team: 'payments', callers: ['storefront'], ...this.values });
}
