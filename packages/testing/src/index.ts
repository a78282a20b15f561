export { startCluster } from './cluster/start-cluster.ts';
export type { Cluster, ClusterEvent, ClusterOptions } from './cluster/types.ts';
