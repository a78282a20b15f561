export { strictTsc } from '../../src/strict-tsc.ts';

export interface CrdOptions {
  kind?: string;
  group?: string;
  scope?: string;
  versions?: readonly string[];
}

/** A CustomResourceDefinition whose `spec` has this schema. */
export function crdOf(spec: object, options: CrdOptions = {}) {
  const { kind = 'Widget', group = 'skeg.example', scope = 'Namespaced', versions = ['v1'] } = options;
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', ...spec } } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  };
}

/** Documents as one YAML stream. */
export function streamOf(...documents: readonly unknown[]): string {
  return documents.map((document) => `---\n${JSON.stringify(document)}\n`).join('');
}
