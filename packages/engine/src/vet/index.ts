export { type Finding, type VetReport, type VetRequest, vetModule } from './vet.ts';
