import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ReadOptions } from '../documents/input.ts';
import type { CompiledModule } from './compiled-module.ts';
import { bundleDependencies } from './dependencies.ts';
import { packFiles } from './files.ts';
import { type Project, requireProject } from './project.ts';
import { bundleScript } from './script.ts';

const driver = '@skeg/core/driver';

/** Compiles a module's directory or its one file. None of its code runs. */
export function compileModule(path: string, options: ReadOptions = {}): Promise<CompiledModule> {
  return compile(requireProject(path), [driver], options);
}

/** Compiles a file that is not a module, such as values in TypeScript. */
export function compileScript(file: string, options: ReadOptions = {}): Promise<CompiledModule> {
  const entry = realpathSync(file);
  return compile({ directory: dirname(entry), entry, lone: true }, [], options);
}

async function compile(project: Project, extras: readonly string[], options: ReadOptions): Promise<CompiledModule> {
  const { directory, entry, name, version, kubernetes } = project;
  const { script, sourceMap, libraries, sources } = await bundleScript(project);
  const [dependencies, files] = await Promise.all([
    bundleDependencies(directory, new Map([...libraries, ...extras.map((extra) => [extra, extra] as const)])),
    packFiles(project, sources, options),
  ]);
  return { script, sourceMap, dependencies, files, name, version, kubernetes, directory, entry };
}
