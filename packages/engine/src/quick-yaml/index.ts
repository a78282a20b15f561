export { parseQuickly } from './parse.ts';
