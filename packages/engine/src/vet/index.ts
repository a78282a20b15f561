export type { Check, Finding, VetReport } from './report.ts';
export { type VetRequest, vetModule } from './vet.ts';
