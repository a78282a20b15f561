import { gunzipSync, gzipSync } from 'node:zlib';
import { parseDocument } from 'yaml';
import { identityOf, isApiError, type KubeObject, type ObjectRef, textAt } from '../client/index.ts';
import type { Instance } from '../record/index.ts';
import type { Run } from './run.ts';

/**
 * Takes objects out of the stored manifests of a Helm release. `helm uninstall` deletes what those list, whatever the
 * live objects' labels and annotations say. Resolves to false if the release is not kept in Secrets or ConfigMaps.
 */
export async function removeFromRelease(run: Run, release: Instance, refs: readonly ObjectRef[]): Promise<boolean> {
  const { client, signal } = run;
  const ids = new Set(refs.map(identityOf));
  const isListed = (document: string): boolean => {
    const ref = refOfDocument(document);
    return Boolean(
      ref &&
        [ref.namespace || release.namespace, undefined].some((namespace) => ids.has(identityOf({ ...ref, namespace }))),
    );
  };
  const options = { namespace: release.namespace, labelSelector: `owner=helm,name=${release.name}`, signal };
  for (const kind of ['Secret', 'ConfigMap']) {
    const stores = await client.list({ apiVersion: 'v1', kind }, options).catch((error) => {
      if (kind === 'ConfigMap' && isApiError(error, 403)) return [];
      throw error;
    });
    for (const store of stores) {
      const edited = withoutDocuments(store, isListed);
      await run.mayWrite();
      if (edited) await client.replace(edited, { signal });
    }
    if (stores.length > 0) return true;
  }
  return false;
}

function refOfDocument(text: string): ObjectRef | undefined {
  const data: unknown = parseDocument(text, { logLevel: 'silent', uniqueKeys: false }).toJS();
  const [apiVersion, kind, name] = [textAt(data, 'apiVersion'), textAt(data, 'kind'), textAt(data, 'metadata', 'name')];
  return apiVersion && kind && name
    ? { apiVersion, kind, name, namespace: textAt(data, 'metadata', 'namespace') }
    : undefined;
}

/** Helm keeps a release as gzipped JSON in base64, which a Secret encodes once more. */
function withoutDocuments(store: KubeObject, isListed: (document: string) => boolean): KubeObject | undefined {
  const encoding = store.kind === 'Secret' ? 'base64' : 'utf8';
  const packed = Buffer.from(Buffer.from(textAt(store, 'data', 'release') ?? '', encoding).toString(), 'base64');
  const json = (packed[0] === 0x1f ? gunzipSync(packed) : packed).toString();
  const manifest = textAt(JSON.parse(json), 'manifest') ?? '';
  const documents = manifest.split(/^(?=---\s*$)/m);
  const kept = documents.filter((document) => !isListed(document));
  if (kept.length === documents.length) return undefined;
  // Only that one string is replaced, since parsing and printing the rest would round the large numbers in its values.
  const edited = json.replace(/("manifest":)("[^"\\]*(?:\\.[^"\\]*)*")/g, (whole, key, text) =>
    JSON.parse(text) === manifest ? key + JSON.stringify(kept.join('')) : whole,
  );
  const release = Buffer.from(gzipSync(edited).toString('base64')).toString(encoding);
  return { ...store, data: { ...(store.data as object), release } };
}
