export { type Added, type Addition, type AddOptions, addDependencies, type InstalledLibrary } from './add.ts';
export { DependencyError, type DependencyErrorCode } from './error.ts';
export { publishedDependencies } from './lock.ts';
export type { FetchOptions } from './registries.ts';
export { restoreDependencies } from './restore.ts';
