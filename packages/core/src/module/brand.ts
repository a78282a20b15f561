import type { IConstruct } from 'constructs';

/** Modules are recognised by this symbol, so that two copies of the library agree. */
export const moduleBrand: symbol = Symbol.for('skeg.Module');

/** Whether a construct is a module or lies inside one. */
export function isInModule(construct: IConstruct | undefined): boolean {
  return construct !== undefined && (moduleBrand in construct || isInModule(construct.node.scope));
}
