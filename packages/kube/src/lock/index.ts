export { describeHolder } from './holder.ts';
export type { LockedEvent } from './wait.ts';
