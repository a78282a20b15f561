export { diffObjects, type FieldChange } from './field-changes.ts';
export { createMasker, type Masker } from './masker.ts';
