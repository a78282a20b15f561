import type { Manifest } from '@skeg/core';
import { expect, test } from 'vitest';
import { client, freshNamespace, unique } from '#support/cluster.ts';
import { changedImmutableFields } from './immutable.ts';

const namespace = await freshNamespace();
const labels = { a: 'a', b: 'b' };
const pod = { containers: [{ name: 'a', image: 'registry.example/a:1' }] };
const workload = {
  spec: { replicas: 0, selector: { matchLabels: { a: 'a' } }, template: { metadata: { labels }, spec: pod } },
};
const job = { spec: { suspend: true, template: { spec: { ...pod, restartPolicy: 'Never' } } } };
const claim = { accessModes: ['ReadWriteOnce'], storageClassName: 'none', resources: { requests: { storage: '2Gi' } } };
const selector = { spec: { selector: { matchLabels: { b: 'b' } } } };

/** An object, and merge patches of it with the field that each must be refused for, if any. */
const cases: [string, string, object, [object, string?][]][] = [
  ['apps/v1', 'Deployment', workload, [[selector, 'spec.selector'], [{ spec: { minReadySeconds: 1 } }]]],
  [
    'apps/v1',
    'StatefulSet',
    workload,
    [
      [selector, 'spec.selector'],
      [{ spec: { serviceName: 'b' } }, 'spec.serviceName'],
      [{ spec: { podManagementPolicy: 'Parallel' } }, 'spec.podManagementPolicy'],
      [{ spec: { volumeClaimTemplates: [{ metadata: { name: 'a' }, spec: claim }] } }, 'spec.volumeClaimTemplates'],
      [{ spec: { podManagementPolicy: 'OrderedReady', volumeClaimTemplates: [], revisionHistoryLimit: 1 } }],
    ],
  ],
  [
    'batch/v1',
    'Job',
    job,
    [
      [{ spec: { template: { spec: { restartPolicy: 'OnFailure' } } } }, 'spec.template'],
      [{ spec: { completions: 2 } }, 'spec.completions'],
      [{ spec: { parallelism: 2 } }],
    ],
  ],
  ['v1', 'Service', { spec: { ports: [{ port: 1 }] } }, [[{ spec: { clusterIP: 'None' } }, 'spec.clusterIP']]],
  ['v1', 'Secret', {}, [[{ type: 'skeg.example/a' }, 'type'], [{ type: 'Opaque', data: { a: '' } }]]],
  ['v1', 'ConfigMap', { immutable: true, data: { a: 'a' } }, [[{ data: { a: 'b' } }, 'data']]],
  [
    'v1',
    'PersistentVolumeClaim',
    { spec: claim },
    [
      [{ spec: { storageClassName: 'other' } }, 'spec.storageClassName'],
      [{ spec: { accessModes: ['ReadWriteMany'] } }, 'spec.accessModes'],
      [{ spec: { resources: { requests: { storage: '2G' } } } }, 'spec.resources.requests.storage'],
      [{ spec: { volumeMode: 'Filesystem', resources: { requests: { storage: '2048Mi' } } } }],
    ],
  ],
  [
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    { roleRef: { kind: 'Role', name: 'a' } },
    [[{ roleRef: { name: 'b' } }, 'roleRef.name'], [{ roleRef: { apiGroup: 'rbac.authorization.k8s.io' } }]],
  ],
  [
    'storage.k8s.io/v1',
    'StorageClass',
    { provisioner: 'skeg.example/a' },
    [[{ reclaimPolicy: 'Retain' }, 'reclaimPolicy'], [{ allowVolumeExpansion: true }]],
  ],
  ['scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }, [[{ value: 2 }, 'value']]],
];

function merged(base: unknown, patch: unknown): unknown {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const fields = (base ?? {}) as Record<string, unknown>;
  return {
    ...fields,
    ...Object.fromEntries(Object.entries(patch ?? {}).map(([key, value]) => [key, merged(fields[key], value)])),
  };
}

test.concurrent.each(cases)(
  'the server agrees on the immutable fields of %s %s',
  async (apiVersion, kind, body, patches) => {
    const ref = { apiVersion, kind, namespace, name: unique('compat') };
    const old = {
      apiVersion,
      kind,
      metadata: { name: ref.name, ...(!kind.endsWith('Class') && { namespace }) },
      ...body,
    };
    await client.create(old);
    try {
      for (const [patch, field] of patches) {
        const refused = await client.patch(ref, 'merge', patch, { dryRun: true }).then(
          () => false,
          (error) => error.status === 422 || Promise.reject(error),
        );
        const found = changedImmutableFields(old, merged(old, patch) as Manifest);
        expect({ patch, refused, found }).toEqual({ patch, refused: field !== undefined, found: field ? [field] : [] });
      }
    } finally {
      await client.delete(ref);
    }
  },
);
