export type { Descendant, Drift, Health, ObjectStatus, StatusReport } from './report.ts';
export { readStatus, type StatusOptions, watchStatus } from './status.ts';
