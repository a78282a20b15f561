export { type ImportedModule, type ImportRequest, importManifests } from './import.ts';
