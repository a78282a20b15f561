export { locatePrograms, type Programs } from './locate.ts';
