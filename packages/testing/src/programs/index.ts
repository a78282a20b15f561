export { cacheDirectory } from './cache.ts';
export { locatePrograms, type Programs } from './locate.ts';
