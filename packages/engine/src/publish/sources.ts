import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type Selection, selectFiles } from '@skeg/oci';
import type { CompiledModule, Project } from '../compile/index.ts';
import { portablePath } from '../compile/script.ts';
import { defaultLimits } from '../limits/index.ts';
import type { SandboxOptions } from '../sandbox/index.ts';
import { PublishError } from './error.ts';

// A package manager's lock and Skeg's own libraries differ between machines, and nothing is installed from an artifact.
const tooling = /^(\.skeg\/|(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$)/;

/** A package's files, and the warnings about what is left out. */
export interface Sources extends Selection {
  readonly warnings: readonly string[];
}

/**
 * Chooses the files to publish. A lone file brings only what it imports and reads.
 *
 * @param options.out Where the artifact is going, so that one build is not packed into the next.
 */
export async function selectSources(
  project: Project,
  compiled: CompiledModule,
  { limits = defaultLimits, signal, out }: SandboxOptions & { readonly out?: string | undefined },
): Promise<Sources> {
  const imported = importedFiles(compiled);
  const only = project.lone
    ? [...imported, ...Object.keys(compiled.files)].filter((path) => !path.startsWith('../'))
    : undefined;
  const selection = await selectFiles(project.directory, { maxBytes: limits.moduleSize, signal, only });
  const output = out === undefined ? undefined : `${portablePath(project.directory, resolve(out))}/`;
  const isSource = (path: string): boolean => !tooling.test(path) && !(output && `${path}/`.startsWith(output));
  const left = [
    ...selection.left,
    ...selection.files
      .filter(({ path }) => !isSource(path))
      .map(({ path }) => ({ path, reason: 'not-source' as const })),
  ];

  const warnings: string[] = [];
  for (const file of imported) {
    const reason = left.find(({ path }) => (path.endsWith('/') ? file.startsWith(path) : file === path))?.reason;
    const shown = relative('.', resolve(project.directory, file));
    if (reason === 'secret') {
      throw new PublishError('unpublishable-file', `The code imports ${shown}, which looks like a secret.`, {
        hint: 'What is imported is compiled in. Take it as a value instead.',
      });
    }
    if (reason === 'ignored') warnings.push(`${shown} is ignored, but the code imports it, so it is compiled in.`);
  }
  return { files: selection.files.filter(({ path }) => isSource(path)), left, warnings };
}

/** The author's files that went into the script, by path from the module's directory. */
export function importedFiles({ script, directory = '.' }: CompiledModule): string[] {
  // The bundler heads each file's code with its path. The source map would miss JSON and text.
  const paths = [...script.matchAll(/^\/\/ (.+)$/gm)].map(([, path = '']) => path);
  return [...new Set(paths)]
    .filter((path) => !path.split('/').includes('node_modules') && existsSync(resolve(directory, path)))
    .map((path) => path.normalize('NFC'));
}
