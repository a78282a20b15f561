export { condaProgram, program } from '../../src/programs.ts';
