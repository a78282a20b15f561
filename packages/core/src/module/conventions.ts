import { ApiObject, type ApiObjectMetadataDefinition, type IResolver, type ResolutionContext } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { isInModule } from './brand.ts';
import { labelValue } from './names.ts';
import { isClusterScoped } from './scope.ts';

const addressLabel = 'cdk8s.io/metadata.addr';
const podLabels = ['app.kubernetes.io/name', 'app.kubernetes.io/instance'];
const installed = Symbol.for('skeg.conventions');

/**
 * Corrects two habits of cdk8s as objects are serialised: it gives cluster-scoped objects a namespace, and cdk8s-plus
 * selects pods by a hash of the construct path. A resolver sees every object of the app however it is synthesized,
 * so a Service outside the module agrees with a Deployment inside it.
 */
export function installConventions(root: IConstruct): void {
  const { resolvers } = root as { resolvers?: IResolver[] };
  if (!resolvers || resolvers.some((resolver) => installed in resolver)) return;
  const addresses = new Map<string, string>();

  const stableAddress = (address: string): string => {
    if (!addresses.has(address)) {
      addresses.set(address, address);
      for (const [old, stable] of workloadAddresses(root)) addresses.set(old, stable).set(stable, stable);
    }
    return addresses.get(address) as string;
  };

  const resolve = (context: ResolutionContext): void => {
    const { key, value, obj: object } = context;
    const last = key[key.length - 1];
    if (last === addressLabel && typeof value === 'string') {
      if (stableAddress(value) !== value) context.replaceValue(stableAddress(value));
    } else if (last === 'metadata' && key.length === 1) {
      if (value.namespace !== undefined && isClusterScoped(object) && isInModule(object)) {
        context.replaceValue({ ...value, namespace: undefined });
      }
    } else if (last === 'labels' && value[addressLabel] !== undefined && isInModule(object)) {
      const missing = podLabels.filter((label) => !(label in value) && object.metadata.getLabel(label));
      const added = Object.fromEntries(missing.map((label) => [label, object.metadata.getLabel(label)]));
      if (missing.length > 0) context.replaceValue({ ...added, ...value });
    }
  };
  resolvers.push(Object.assign({ resolve }, { [installed]: true }));
}

function* workloadAddresses(root: IConstruct): Generator<[old: string, stable: string]> {
  for (const construct of root.node.findAll()) {
    if (!('podMetadata' in construct) || !isInModule(construct)) continue;
    const address = (construct.podMetadata as Partial<ApiObjectMetadataDefinition>)?.getLabel?.(addressLabel);
    const object = construct.node.defaultChild;
    if (address && ApiObject.isApiObject(object)) {
      yield [address, labelValue(`${object.kind.toLowerCase()}.${object.name}`)];
    }
  }
}
