import { render } from '@skeg/testing';
import '@skeg/testing/matchers';
import { expect, test } from 'vitest';
import Web from './module.ts';

test('serves on port 80 from two probed pods, as a numeric user with a place to write', () => {
  const web = render(Web, { name: 'web' });
  const { template, replicas } = web.get('Deployment').spec ?? {};

  expect(replicas).toBe(2);
  expect(template?.spec?.containers[0]).toMatchObject({
    readinessProbe: { httpGet: { path: '/healthz', port: 8080 } },
    livenessProbe: { httpGet: { path: '/healthz', port: 8080 } },
    securityContext: { runAsUser: 101, readOnlyRootFilesystem: true },
    volumeMounts: [{ mountPath: '/site' }, { mountPath: '/tmp' }],
  });
  expect(web).toHaveObject('Service', 'web', { spec: { ports: [{ port: 80, targetPort: 8080 }] } });
  expect(template?.metadata?.labels).toMatchObject(web.get('Service').spec?.selector ?? { missing: '' });
  expect(web.objects.map(({ kind }) => kind)).toEqual(['ConfigMap', 'Deployment', 'Service']);
});

test('ships nginx.conf and the page', () => {
  const { data } = render(Web, { values: { message: 'Closed' } }).get('ConfigMap');

  expect(data?.['nginx.conf']).toContain('listen 8080;');
  expect(data?.['index.txt']).toBe('Closed\n');
});

test('leaves the number of pods to the autoscaler', () => {
  const web = render(Web, { values: { autoscaling: { max: 5 } } });

  expect(web.get('Deployment').spec?.replicas).toBeUndefined();
  expect(web.get('HorizontalPodAutoscaler').spec).toMatchObject({ minReplicas: 2, maxReplicas: 5 });
});

test('refuses an autoscaler whose bounds cross', () => {
  expect(() => render(Web, { values: { autoscaling: { min: 4, max: 3 } } })).toRefuseValue('autoscaling.max');
});

test('routes a host to the Service, with TLS', () => {
  const web = render(Web, { name: 'web', values: { ingress: { host: 'web.example.com', tlsSecret: 'web-tls' } } });

  expect(web.get('Ingress').spec).toMatchObject({
    rules: [{ host: 'web.example.com', http: { paths: [{ backend: { service: { name: 'web' } } }] } }],
    tls: [{ hosts: ['web.example.com'], secretName: 'web-tls' }],
  });
});
