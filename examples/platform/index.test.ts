import { image, Module } from '@skeg/core';
import { render } from '@skeg/testing';
import '@skeg/testing/matchers';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { tier, WebService } from './index.ts';

const Values = z.object({
  image: image({ repository: 'registry.example/app', tag: '1.0.0' }),
  tier,
  callers: z.array(z.string()).optional(),
});

/** A library is tested through a small module that uses it. */
class Probe extends Module.of(Values) {
  readonly app = new WebService(this, 'app', { team: 'search', ...this.values });
}

test('a standard service is one labelled pod behind a Service', () => {
  const rendered = render(Probe);

  expect(rendered.objects.map(({ kind }) => kind)).toEqual(['Deployment', 'Service']);
  expect(rendered.get('Deployment').spec).toMatchObject({
    replicas: 1,
    template: { metadata: { labels: { 'platform.example/team': 'search' } } },
  });
});

test('a critical service keeps two of its three pods through a drain', () => {
  const rendered = render(Probe, { values: { tier: 'critical' } });
  const { replicas, selector } = rendered.get('Deployment').spec ?? {};

  expect(replicas).toBe(3);
  expect(rendered.get('PodDisruptionBudget').spec).toEqual({
    maxUnavailable: 1,
    selector: { matchLabels: selector?.matchLabels },
  });
});

test('an empty list of callers admits nobody', () => {
  expect(render(Probe, { values: { callers: [] } }).get('NetworkPolicy').spec?.ingress).toEqual([]);
});
