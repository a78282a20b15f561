export { type RelocatedSource, relocateImages } from './images.ts';
