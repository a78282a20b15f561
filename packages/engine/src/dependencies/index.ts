export { DependencyError, type DependencyErrorCode } from './error.ts';
export { publishedDependencies } from './lock.ts';
