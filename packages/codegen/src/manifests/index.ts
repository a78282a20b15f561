export { type ImportedModule, type ImportRequest, importManifests } from './import.ts';
export { otherNamespace, usualNamespace } from './namespace.ts';
