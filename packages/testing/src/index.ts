export { startCluster } from './cluster/start-cluster.ts';
export type { Cluster, ClusterEvent, ClusterOptions } from './cluster/types.ts';
export { type RenderOptions, render } from './render/render.ts';
export type { Kind, ObjectOf, Rendered } from './render/rendered.ts';
