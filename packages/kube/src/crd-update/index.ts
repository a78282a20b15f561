export { type CrdUpdateOptions, crdUpdateProblems, type ResourceCheck } from './problems.ts';
