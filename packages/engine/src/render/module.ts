import { createHash } from 'node:crypto';
import type { CompiledModule } from '../compile/index.ts';
import { withModule } from '../sandbox/index.ts';
import { readLayers } from '../values/index.ts';
import { checkSupported, kubeVersionOf } from './kube-version.ts';
import type { Rendering } from './rendering.ts';
import type { RenderRequest } from './request.ts';

/**
 * Renders a compiled module in the sandbox.
 *
 * @param from Where it came from. Without a digest, that of its code and of the files that it read is taken.
 */
export async function renderCompiled(
  compiled: CompiledModule,
  request: Omit<RenderRequest, 'source'>,
  from: { readonly reference: string; readonly digest?: string },
): Promise<Rendering> {
  const { name, namespace, origins } = request;
  const kubeVersion = kubeVersionOf(request.kubeVersion);
  await checkSupported(kubeVersion, compiled.kubernetes);
  const { filesRead, ...output } = await withModule(compiled, request, async (module) =>
    module.render({ name, namespace, kubeVersion, origins, layers: await readLayers(request.values ?? {}, request) }),
  );
  const content = [
    compiled.script,
    compiled.dependencies,
    ...filesRead.flatMap((file) => [file, compiled.files[file]]),
  ];
  const digest = from.digest ?? contentDigest(content.map(String));
  return {
    source: { kind: 'module', reference: from.reference, name: compiled.name, version: compiled.version, digest },
    ...output,
  };
}

/** The digest of a local source's texts. */
export function contentDigest(texts: readonly string[]): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(`${text.length}\n`).update(text);
  return `sha256:${hash.digest('hex')}`;
}
