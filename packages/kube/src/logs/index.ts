export type { LogLine } from './container-log.ts';
export { type InstanceLogOptions, readLogs } from './instance-logs.ts';
