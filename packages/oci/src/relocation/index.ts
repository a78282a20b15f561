export { type CopiedImage, checkPins, findRelocation, pinOf, type StoredRelocation } from './record.ts';
export { type Relocated, type RelocateOptions, relocate } from './relocate.ts';
