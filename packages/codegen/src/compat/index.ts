export type { BreakingChange } from './change.ts';
export { type CompareOptions, type Comparison, compareModules } from './compare.ts';
export { mayBreak, type Release, requireCompatible } from './release.ts';
