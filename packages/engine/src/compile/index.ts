export { compileModule } from './compile.ts';
export type { CompiledModule } from './compiled-module.ts';
export { findProject, type Project, readPackage, requireProject } from './project.ts';
