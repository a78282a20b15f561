export { condaEnvironment } from './environment.ts';
