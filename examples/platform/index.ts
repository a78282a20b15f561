import type { Image } from '@skeg/core';
import { NetworkPolicy, PodDisruptionBudget } from '@skeg/core/k8s';
import { Size } from 'cdk8s';
import { Cpu, Deployment, EnvValue, Probe, type Service } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { z } from 'zod';

/** A value that every module on the platform offers, with one meaning. */
export const tier = z.enum(['standard', 'critical']).default('standard').describe('How much an outage matters');

export interface WebServiceProps {
  /** Who is called when it fails. */
  readonly team: string;
  readonly tier: z.output<typeof tier>;
  /** It listens on port 8080, answers /healthz, and runs as any user with a read-only root. */
  readonly image: Image;
  readonly env?: Readonly<Record<string, string>>;
  /** The teams whose pods may connect, from any namespace. Default: anyone. */
  readonly callers?: readonly string[];
}

const port = 8080;
const teamLabel = 'platform.example/team';

/** An HTTP service as the platform team wants it run: owned, probed, sized by its tier, and closed to other callers. */
export class WebService extends Construct {
  readonly deployment: Deployment;
  readonly service: Service;

  constructor(scope: Construct, id: string, { team, tier, image, env = {}, callers }: WebServiceProps) {
    super(scope, id);
    const metadata = { labels: { [teamLabel]: team } };
    this.deployment = new Deployment(this, 'Default', {
      metadata,
      podMetadata: metadata,
      replicas: tier === 'critical' ? 3 : 1,
      containers: [
        {
          image: image.reference,
          portNumber: port,
          envVariables: Object.fromEntries(
            Object.entries(env).map(([name, value]) => [name, EnvValue.fromValue(value)]),
          ),
          readiness: Probe.fromHttpGet('/healthz'),
          resources: { cpu: { request: Cpu.millis(100) }, memory: { limit: Size.mebibytes(256) } },
          securityContext: { user: 10_000, group: 10_000 },
        },
      ],
    });
    this.service = this.deployment.exposeViaService({
      name: this.deployment.name,
      ports: [{ port: 80, targetPort: port }],
    });

    const selector = { matchLabels: this.deployment.matchLabels };
    if (tier === 'critical') new PodDisruptionBudget(this, 'budget', { spec: { selector, maxUnavailable: 1 } });
    if (callers) {
      const from = callers.map((team) => ({
        namespaceSelector: {},
        podSelector: { matchLabels: { [teamLabel]: team } },
      }));
      // A rule with no peers would admit everyone.
      const ingress = from.length > 0 ? [{ from, ports: [{ port }] }] : [];
      new NetworkPolicy(this, 'callers', { spec: { podSelector: selector, policyTypes: ['Ingress'], ingress } });
    }
  }
}
