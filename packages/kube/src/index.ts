export {
  type ApplyEvent,
  type ApplyOptions,
  type ApplyResult,
  applyInstance,
  type DeleteOptions,
  deleteInstance,
  type RollbackOptions,
  rollbackInstance,
} from './apply/index.ts';
export { type ConnectOptions, connect, type KubeClient, type KubeObject, type ObjectRef } from './client/index.ts';
export { KubeError, type KubeErrorCode } from './error.ts';
export {
  type DescribedChange,
  type Desired,
  describeChanges,
  type Plan,
  type PlanOptions,
  planApply,
  summarize,
} from './plan/index.ts';
export { type Instance, type InstanceRecord, instanceStatus, listRecords, readRecord } from './record/index.ts';
