import { type KubeClient, refOf } from '@skeg/kube/client';
import { timestamp } from './pod.ts';

export const nodeName = 'simulated';
export const nodeAddress = '127.0.0.1';

/** The port at which the API server asks the gateway for the kubelet. Nothing listens on it. */
export const kubeletPort = 10250;

/** Creates the Node, ready and roomy enough for any test. */
export async function registerNode(client: KubeClient, signal: AbortSignal): Promise<void> {
  const capacity = { cpu: '1000', memory: '4Ti', 'ephemeral-storage': '100Ti', pods: '10000' };
  const now = timestamp(Date.now());
  const labels = {
    'kubernetes.io/hostname': nodeName,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
    'topology.kubernetes.io/region': 'local',
    'topology.kubernetes.io/zone': 'local',
  };
  const status = {
    capacity,
    allocatable: capacity,
    addresses: [{ type: 'InternalIP', address: nodeAddress }],
    daemonEndpoints: { kubeletEndpoint: { Port: kubeletPort } },
    nodeInfo: { kubeletVersion: `v${await client.version({ signal })}`, operatingSystem: 'linux' },
    conditions: [{ type: 'Ready', status: 'True', reason: 'KubeletReady', lastTransitionTime: now }],
  };
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: nodeName, labels }, status };
  await client.create(node, { signal });
  // Admission taints a new node as not ready.
  await client.patch(refOf(node), 'merge', { spec: { taints: null } }, { signal });
}
