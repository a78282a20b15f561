export { cacheDirectory } from '@skeg/oci/cache';
