export { createMasker, type Masker } from '../mask/masker.ts';
export { diffObjects, type FieldChange } from './field-changes.ts';
