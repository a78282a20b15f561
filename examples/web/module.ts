import { readFileSync } from 'node:fs';
import { annotations, containerResources, dnsName, image, Module, resources, versioned } from '@skeg/core';
import {
  ConfigMap,
  Deployment,
  HorizontalPodAutoscaler,
  Ingress,
  IngressBackend,
  Metric,
  MetricTarget,
  Probe,
  Secret,
  Volume,
} from 'cdk8s-plus-28';
import { z } from 'zod';

const port = 8080;

const Values = z
  .object({
    image: image({ repository: 'nginxinc/nginx-unprivileged', tag: '1.28-alpine' }),
    message: z.string().default('Hello from Skeg').describe('Text of the home page'),
    replicas: z.int().min(0).default(2).describe('Number of pods, unless autoscaling is set'),
    resources: resources({ requests: { cpu: '50m', memory: '32Mi' }, limits: { memory: '128Mi' } }),
    autoscaling: z
      .object({
        min: z.int().min(1).default(2).describe('Fewest pods'),
        max: z.int().min(1).default(10).describe('Most pods'),
        cpu: z.int().min(1).default(75).describe('CPU use to aim for, as a percentage of the request'),
      })
      .refine(({ min, max }) => min <= max, { path: ['max'], error: 'must not be below min' })
      .optional()
      .describe('Scale by CPU use'),
    ingress: z
      .object({
        host: dnsName().describe('Host name to serve'),
        className: dnsName().optional().describe("Ingress class. Without it, the cluster's default"),
        tlsSecret: dnsName().optional().describe('Secret that holds the certificate'),
        annotations: annotations().describe('Annotations for the ingress controller'),
      })
      .optional()
      .describe('Route traffic from outside the cluster'),
  })
  .describe('A web server');

export default class Web extends Module.of(Values) {
  // Versioned, so that a change to the page or to nginx.conf rolls the pods.
  readonly site = versioned(
    new ConfigMap(this, 'site', {
      data: {
        'nginx.conf': readFileSync(`${import.meta.dirname}/nginx.conf`, 'utf8'),
        'index.txt': `${this.values.message}\n`,
      },
    }),
  );

  readonly app = new Deployment(this, 'app', {
    replicas: this.values.autoscaling ? undefined : this.values.replicas,
    containers: [
      {
        name: 'nginx',
        image: this.values.image.reference,
        command: ['nginx', '-c', '/site/nginx.conf'],
        portNumber: port,
        resources: containerResources(this.values.resources),
        readiness: Probe.fromHttpGet('/healthz'),
        liveness: Probe.fromHttpGet('/healthz'),
        securityContext: { user: 101, group: 101 },
        volumeMounts: [
          { path: '/site', volume: Volume.fromConfigMap(this, 'site-volume', this.site, { name: 'site' }) },
          { path: '/tmp', volume: Volume.fromEmptyDir(this, 'tmp', 'tmp') },
        ],
      },
    ],
  });

  readonly service = this.app.exposeViaService({ name: this.objectName(), ports: [{ port: 80, targetPort: port }] });

  readonly autoscaler =
    this.values.autoscaling &&
    new HorizontalPodAutoscaler(this, 'autoscaler', {
      target: this.app,
      minReplicas: this.values.autoscaling.min,
      maxReplicas: this.values.autoscaling.max,
      metrics: [Metric.resourceCpu(MetricTarget.averageUtilization(this.values.autoscaling.cpu))],
    });

  readonly ingress = this.values.ingress && this.route(this.values.ingress);

  private route({ host, className, tlsSecret, annotations }: NonNullable<z.output<typeof Values>['ingress']>): Ingress {
    return new Ingress(this, 'ingress', {
      metadata: { annotations },
      className,
      rules: [{ host, backend: IngressBackend.fromService(this.service) }],
      tls: tlsSecret ? [{ hosts: [host], secret: Secret.fromSecretName(this, 'tls', tlsSecret) }] : undefined,
    });
  }
}
