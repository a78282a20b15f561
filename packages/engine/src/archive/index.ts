// For the packages above the engine that write files, and that have no other business with registries.
export { digestOf, packArchive, writeDirectory } from '@skeg/oci';
