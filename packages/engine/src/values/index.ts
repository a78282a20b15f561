export { readLayers, type ValuesInput } from './layers.ts';
export type { PlacedLayer } from './places.ts';
export { parseSet } from './set.ts';
