import type { IConstruct } from 'constructs';
import { annotate } from './annotate.ts';

/** A part of an instance that must be ready before the next is applied. */
export interface Stage {
  /** The name shown in plans and progress. */
  readonly name: string;
  /** A whole number. Workloads with no stage are at 0: a stage below that runs before them, one above it after. */
  readonly order: number;
}

/**
 * Puts every object at or below a construct in a stage, and returns the construct.
 *
 * @example inStage(this.migration, { name: 'migrate', order: -1 });
 */
export function inStage<T extends IConstruct>(scope: T, stage: Stage): T {
  annotate('inStage()', scope, { stage: stage.name, 'stage-order': String(stage.order) });
  return scope;
}

/**
 * Makes a Job or Pod a test: it runs when all else is ready, and again when what it tests has changed.
 *
 * @param tested What it tests. With none, it tests the whole instance.
 */
export function asTest<T extends IConstruct>(scope: T, ...tested: readonly IConstruct[]): T {
  annotate('asTest()', scope, { test: 'true' });
  scope.node.addDependency(...tested);
  return scope;
}
