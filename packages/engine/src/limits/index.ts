export { defaultLimits, type Limits, overLimit } from './limits.ts';
