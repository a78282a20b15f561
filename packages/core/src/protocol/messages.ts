import type { Path } from '../errors/index.ts';
import type { Manifest } from '../manifest.ts';
import type { InstanceSettings } from '../module/instance.ts';
import type { ValuesDescription } from '../values/json-schema.ts';
import type { Layer } from '../values/layers.ts';
import type { ValueProblem } from '../values/problems.ts';

/** The version of the messages between Skeg and a compiled module. A published module keeps the one it was built with. */
export const protocolVersion = 1;

/** What Skeg asks of a compiled module. */
export type Request =
  | { readonly action: 'describe' }
  | {
      readonly action: 'render';
      readonly instance: InstanceSettings;
      readonly layers: readonly Layer[];
      /** Also say where each object was made. */
      readonly origins: boolean;
    };

export interface Rendered {
  readonly objects: Manifest[];
  /** For each object, the stack at which it was made. Empty unless asked for. */
  readonly stacks: string[];
  readonly givenValues: Record<string, unknown>;
  readonly values: Record<string, unknown>;
  readonly secretPaths: readonly Path[];
}

export interface Failure {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  /** Where it was thrown, or where the constructs at fault were made. */
  readonly stacks: readonly string[];
  readonly problems?: readonly ValueProblem[] | undefined;
}

/** What a compiled module answers. `secrets` is the text to mask, whatever the outcome. */
export type Reply = { readonly protocol: number; readonly secrets: readonly string[] } & (
  | { readonly result: Rendered | ValuesDescription }
  | { readonly failure: Failure }
);
