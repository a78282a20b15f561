import { fieldAt, type KubeObject, refOf } from '@skeg/kube/client';
import { describe, expect, test } from 'vitest';
import { client, eventually, freshNamespace, kubectl, unique } from '#support/cluster.ts';

const namespace = await freshNamespace();
const container = (tag = '1', more = {}) => ({ name: 'app', image: `registry.example/app:${tag}`, ...more });
const simulate = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [`simulate.skeg.dev/${name}`, value]));

function create(apiVersion: string, kind: string, fields: object, settings = {}): Promise<KubeObject> {
  const metadata = { name: unique(kind.toLowerCase()), namespace, annotations: simulate(settings) };
  return client.create({ apiVersion, kind, metadata, ...fields });
}
const pod = (spec = {}, settings = {}) =>
  create('v1', 'Pod', { spec: { containers: [container()], ...spec } }, settings);
const job = (tag: string, restartPolicy: string) =>
  create('batch/v1', 'Job', {
    spec: {
      backoffLimit: restartPolicy === 'Never' ? 0 : 2,
      template: { spec: { restartPolicy, containers: [container(tag)] } },
    },
  });
const claim = (more = {}) =>
  create('v1', 'PersistentVolumeClaim', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...more },
  });
const annotate = (object: KubeObject, settings) =>
  client.patch(refOf(object), 'merge', { metadata: { annotations: simulate(settings) } });
const reaches = (object: KubeObject, status: object) =>
  eventually(async () => expect(fieldAt(await client.get(refOf(object)), 'status')).toMatchObject(status));
const condition = (type: string, status = 'True') => ({
  conditions: expect.arrayContaining([expect.objectContaining({ type, status })]),
});
const waiting = (fields: object) => ({ containerStatuses: [{ state: { waiting: fields } }] });
const logs = ({ metadata }: KubeObject, ...flags: string[]) =>
  kubectl(['logs', '-n', namespace, metadata.name, ...flags]);

describe.concurrent('workloads', () => {
  test('a Deployment rolls out, gets endpoints, and is deleted in the foreground', async () => {
    const labels = { app: 'web' };
    const deployment = await create('apps/v1', 'Deployment', {
      spec: {
        replicas: 2,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container()] } },
      },
    });
    const service = await create('v1', 'Service', { spec: { selector: labels, ports: [{ port: 80 }] } });
    await reaches(deployment, { availableReplicas: 2 });
    await eventually(async () =>
      expect(await client.get({ ...refOf(service), kind: 'Endpoints' })).toMatchObject({
        subsets: [{ addresses: [{}, {}] }],
      }),
    );

    await client.delete(refOf(deployment), { propagation: 'Foreground' });
    await eventually(async () => expect(await client.get(refOf(deployment))).toBeUndefined());
    expect(await client.list({ apiVersion: 'v1', kind: 'Pod' }, { namespace, labelSelector: 'app=web' })).toEqual([]);
  });

  test.each([
    ['1', 'Never', 'Complete'],
    ['simulate-slow', 'OnFailure', 'Complete'],
    ['simulate-crash', 'Never', 'Failed'],
    ['simulate-oom', 'OnFailure', 'Failed'],
  ])('a Job with the tag %s and the policy %s ends as %s', async (tag, policy, end) => {
    await reaches(await job(tag, policy), condition(end));
  });

  test('a pod that cannot pull its image recovers when its fate changes', async () => {
    const stuck = await pod({}, { fate: 'pull-error' });
    await reaches(stuck, { phase: 'Pending', ...waiting({ reason: 'ImagePullBackOff' }) });
    expect((await logs(stuck)).stderr).toContain('trying and failing to pull image');
    await annotate(stuck, { fate: 'ready' });
    await reaches(stuck, { phase: 'Running', ...condition('Ready') });
  });

  test('a pod waits for the Secret, and then the key, that its environment names', async () => {
    const name = unique('secret');
    const env = [{ name: 'A', valueFrom: { secretKeyRef: { name, key: 'a' } } }];
    const blocked = await pod({ containers: [container('1', { env })] });
    const reason = 'CreateContainerConfigError';
    await reaches(blocked, waiting({ reason, message: `secret "${name}" not found` }));
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace } };
    await client.apply({ ...secret, stringData: { b: '1' } });
    await reaches(blocked, waiting({ message: `couldn't find key a in Secret ${namespace}/${name}` }));
    await client.apply({ ...secret, stringData: { a: '1' } });
    await reaches(blocked, condition('Ready'));
  });

  test('a volume of a missing ConfigMap fails to mount, unless it is optional', async () => {
    const volumes = (optional) => ({ volumes: [{ name: 'config', configMap: { name: 'absent', optional } }] });
    await reaches(await pod(volumes(true)), condition('Ready'));
    const blocked = await pod(volumes(false));
    await reaches(blocked, waiting({ reason: 'ContainerCreating' }));
    const fieldSelector = `involvedObject.name=${blocked.metadata.name},reason=FailedMount`;
    expect(await client.list({ apiVersion: 'v1', kind: 'Event' }, { namespace, fieldSelector })).toMatchObject([
      { message: 'MountVolume.SetUp failed for volume "config" : configmap "absent" not found' },
    ]);
  });
});

describe.concurrent('logs', () => {
  test('a crashing container has previous logs, and a healthy one has none', async () => {
    const [crashing, healthy] = await Promise.all([pod({ containers: [container('simulate-crash')] }), pod()]);
    await reaches(crashing, waiting({ reason: 'CrashLoopBackOff' }));
    expect((await logs(crashing, '--previous')).stdout).toBe('app started\napp exited with code 1\n');
    await reaches(healthy, condition('Ready'));
    expect((await logs(healthy, '--previous')).stderr).toContain('previous terminated container "app"');
  });

  test('a follower gets the tail, then new lines, until the pod goes', async () => {
    const talker = await pod({}, { logs: 'one\ntwo\n' });
    await reaches(talker, condition('Ready'));
    const path = `/api/v1/namespaces/${namespace}/pods/${talker.metadata.name}/log`;
    const lines: string[] = [];
    for await (const line of client.lines({ path, query: { follow: true, tailLines: 1, timestamps: true } })) {
      lines.push(line);
      if (lines.length === 1) await annotate(talker, { logs: 'one\ntwo\nthree\n' });
      else await client.delete(refOf(talker));
    }
    expect(lines).toEqual(['two', 'three'].map((text) => expect.stringMatching(new RegExp(`^20\\S+Z ${text}$`))));
  });
});

describe.concurrent('volumes and addresses', () => {
  test('a claim binds, grows, and takes its volume with it', async () => {
    const bound = await claim();
    await reaches(bound, { phase: 'Bound' });
    await client.patch(refOf(bound), 'merge', { spec: { resources: { requests: { storage: '2Gi' } } } });
    await reaches(bound, { capacity: { storage: '2Gi' } });
    const volume = { apiVersion: 'v1', kind: 'PersistentVolume', name: `pvc-${bound.metadata.uid}` };
    expect(await client.get(volume)).toBeDefined();
    await client.delete(refOf(bound));
    await eventually(async () => expect(await client.get(volume)).toBeUndefined());
  });

  test('a claim of the class first-consumer binds when a pod uses it', async () => {
    const late = await claim({ storageClassName: 'first-consumer' });
    const fieldSelector = `involvedObject.name=${late.metadata.name}`;
    await eventually(async () =>
      expect(await client.list({ apiVersion: 'v1', kind: 'Event' }, { namespace, fieldSelector })).toMatchObject([
        { reason: 'WaitForFirstConsumer' },
      ]),
    );
    const user = await pod({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName: late.metadata.name } }] });
    await reaches(user, condition('Ready'));
    await reaches(late, { phase: 'Bound' });
  });

  test('a LoadBalancer and an Ingress get an address', async () => {
    const address = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
    await reaches(await create('v1', 'Service', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } }), address);
    const defaultBackend = { service: { name: 'web', port: { number: 80 } } };
    await reaches(await create('networking.k8s.io/v1', 'Ingress', { spec: { defaultBackend } }), address);
  });
});

test('the API server dials nothing on behalf of a Service', async () => {
  const service = await create('v1', 'Service', { spec: { type: 'ExternalName', externalName: 'localhost' } });
  const labels = { guarded: unique('yes') };
  const hook = await client.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: unique('hook') },
    webhooks: [
      {
        name: 'guard.registry.example',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        objectSelector: { matchLabels: labels },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
        clientConfig: {
          service: { namespace, name: service.metadata.name, port: Number(new URL(client.target.server).port) },
        },
      },
    ],
  });
  const guarded = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'guarded', namespace, labels } };
  await eventually(async () =>
    expect(await client.create(guarded, { dryRun: true, retries: 0 }).then(String, (error) => error.message)).toContain(
      'No container runs in the local cluster',
    ),
  );
  await client.delete(refOf(hook));
});
