import type { KubeObject } from '@skeg/kube/client';

export interface WorkloadOptions {
  namespace?: string;
  /** The image's tag, by which the simulated node decides the container's fate. */
  tag?: string;
  annotations?: Record<string, string>;
  spec?: object;
  pod?: object;
  container?: object;
  /** Settings of the simulated node, such as `logs` or `delay`. */
  simulate?: Record<string, string>;
}

/** A small workload with one container, `app`. */
export function workload(
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job',
  name: string,
  options: WorkloadOptions = {},
): KubeObject {
  const { namespace, tag = '1', annotations, spec, pod, container, simulate = {} } = options;
  const labels = { app: name };
  const template = {
    metadata: {
      labels,
      annotations: Object.fromEntries(
        Object.entries(simulate).map(([key, value]) => [`simulate.skeg.dev/${key}`, value]),
      ),
    },
    spec: {
      containers: [{ name: 'app', image: `registry.example/${name}:${tag}`, ...container }],
      ...(kind === 'Job' && { restartPolicy: 'Never' }),
      ...pod,
    },
  };
  return {
    apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name, namespace, annotations },
    spec: { ...(kind !== 'Job' && { selector: { matchLabels: labels } }), template, ...spec },
  };
}
