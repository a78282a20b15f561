export { type LeftReason, type Selection, type SelectOptions, selectFiles } from './select.ts';
