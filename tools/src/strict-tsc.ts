import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './workspace.ts';

/** Compiles every .ts file below a directory under the strictest settings, and returns the compiler's complaints. */
export function strictTsc(directory: string): Promise<string> {
  const compilerOptions = {
    strict: true,
    noUnusedLocals: true,
    noImplicitOverride: true,
    noUncheckedIndexedAccess: true,
    verbatimModuleSyntax: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
    target: 'es2023',
    module: 'preserve',
    types: [],
    paths: {
      '@skeg/core': [join(root, 'packages/core/src/index.ts')],
      '@skeg/core/k8s': [join(root, 'packages/core/src/k8s/index.ts')],
      cdk8s: [join(root, 'node_modules/cdk8s')],
      zod: [join(root, 'node_modules/zod/index.d.ts')],
    },
  };
  const project = join(directory, 'tsconfig.strict.json');
  writeFileSync(project, JSON.stringify({ compilerOptions }));
  const typescript = join(root, 'node_modules/typescript');
  const { bin } = JSON.parse(readFileSync(join(typescript, 'package.json'), 'utf8')) as { bin: { tsc: string } };
  return new Promise((resolve) => {
    execFile(process.execPath, [join(typescript, bin.tsc), '-p', project], { cwd: directory }, (error, stdout) =>
      resolve(error ? stdout || error.message : ''),
    );
  });
}
