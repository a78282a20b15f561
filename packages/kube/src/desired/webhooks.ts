import { fieldAt, groupKindOf, groupOf, isMap, type KubeObject, listAt, textAt } from '../client/index.ts';
import { isCrd, isWorkload, kindDefinedBy, podTemplateOf, runsToCompletion } from './kinds.ts';

/** The workloads among these objects that may be what answers a configuration's webhooks. */
export function backendsOf(configuration: KubeObject, objects: readonly KubeObject[]): KubeObject[] {
  const servers = objects.filter((object) => isWorkload(object) && !['Job', 'CronJob'].includes(object.kind));
  const backends = listAt(configuration, 'webhooks').flatMap((webhook) => {
    const service = fieldAt(webhook, 'clientConfig', 'service');
    // A URL may lead to any of them.
    if (!service) return servers.filter((server) => !runsToCompletion(server));
    const namespace = textAt(service, 'namespace');
    const { spec } =
      objects.find(
        (object) =>
          groupKindOf(object) === 'Service' &&
          object.metadata.namespace === namespace &&
          object.metadata.name === textAt(service, 'name'),
      ) ?? ({} as KubeObject);
    const selector = fieldAt(spec, 'selector');
    if (!isMap(selector)) return [];
    const isSelected = (server: KubeObject): boolean =>
      Object.entries(selector).every(
        ([key, value]) => fieldAt(podTemplateOf(server), 'metadata', 'labels', key) === value,
      );
    return servers.filter((server) => server.metadata.namespace === namespace && isSelected(server));
  });
  return [...new Set(backends)];
}

/**
 * Whether a configuration is there to check objects of this kind. One that matches every group, as a policy engine's
 * does, guards none in particular: its own server may need any of them.
 */
export function guards(configuration: KubeObject, object: KubeObject, plural: string): boolean {
  return listAt(configuration, 'webhooks')
    .flatMap((webhook) => listAt(webhook, 'rules'))
    .some(
      (rule) =>
        listAt(rule, 'apiGroups').includes(groupOf(object.apiVersion)) &&
        listAt(rule, 'resources').some((resource) => ['*', '*/*', plural].includes(String(resource))),
    );
}

/** The resource name of each kind that these objects define. */
export function pluralsDefinedBy(objects: readonly KubeObject[]): Map<string, string> {
  return new Map(
    objects.filter(isCrd).map((crd) => [kindDefinedBy(crd), textAt(crd, 'spec', 'names', 'plural') ?? '']),
  );
}
