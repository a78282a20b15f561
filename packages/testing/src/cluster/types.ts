/** Progress of a cluster's start. Programs are installed once for each user. */
export type ClusterEvent = { type: 'installing'; program: string; from: string } | { type: 'starting' };

export interface ClusterOptions {
  /** Cancels the start. It has no effect on a cluster that is ready. */
  readonly signal?: AbortSignal | undefined;
  readonly onEvent?: ((event: ClusterEvent) => void) | undefined;
}

/** A local cluster that is ready. */
export interface Cluster {
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  /** The API server's URL. */
  readonly server: string;
  /** Ends the cluster's processes and removes its files. It may be called more than once. */
  stop(): Promise<void>;
}
