export { Cache, cacheDirectory } from './cache.ts';
