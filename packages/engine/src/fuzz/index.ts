export { valuesArbitrary } from './arbitrary.ts';
export { type FuzzFailure, type FuzzRequest, type FuzzResult, fuzzModule } from './fuzz.ts';
