import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/**
 * Bundles entry points into one flat directory, with the code that they share in chunks.
 * A key of `entryPoints` is a file's name without its extension.
 */
export async function bundle(entryPoints: Record<string, string>, outdir: string, external: string[]): Promise<void> {
  await build({
    entryPoints,
    outdir,
    external,
    alias: { prettier: fileURLToPath(new URL('./no-prettier.ts', import.meta.url)) },
    bundle: true,
    splitting: true,
    // Less to read at each start. Names stay, for the stacks that SKEG_DEBUG prints.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
    // Bundled CommonJS libraries call require() for Node's own modules.
    banner: {
      js: "import { createRequire as skegRequire } from 'node:module'; const require = skegRequire(import.meta.url);",
    },
  });
}
