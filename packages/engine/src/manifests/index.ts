export { checkObjects } from './check.ts';
export { type Manifests, manifestsIn } from './manifests.ts';
