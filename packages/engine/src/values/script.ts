import { compileScript } from '../compile/compile.ts';
import type { ReadOptions } from '../documents/input.ts';
import { withModule } from '../sandbox/open-module.ts';

/** The default export of a TypeScript values file, which runs in the sandbox as a module does. */
export async function evaluateScript(file: string, options: ReadOptions): Promise<unknown> {
  return withModule(await compileScript(file, options), options, (script) => script.evaluate());
}
