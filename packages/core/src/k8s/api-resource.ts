import { ApiObject, type ApiObjectMetadata, Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import { disguise, reveal } from './disguise.ts';

type Fields = Record<string, unknown>;

/** The props may be left out when the kind requires no field. */
type PropsArgument<Props> = Record<never, never> extends Props ? [props?: Props] : [props: Props];

/**
 * The base of the generated constructs: a cdk8s `ApiObject` whose props are the API's own shape.
 * It renders them as they are written, `null` included.
 */
export abstract class ApiResource<Props extends object = Fields> extends ApiObject {
  readonly #metadata: Fields;

  constructor(scope: Construct, id: string, ...[props]: PropsArgument<Props>) {
    const { apiVersion, kind } = new.target as unknown as { apiVersion: string; kind: string };
    const { metadata, ...fields } = (props ?? {}) as { metadata?: Fields };
    const given = Object.entries(metadata ?? {}).filter(([, value]) => value !== null);
    // The fields are read at the render, so a list that is filled in after this call is whole.
    const late = Object.entries(fields).map(([key, value]) => [key, Lazy.any({ produce: () => disguise(value) })]);
    super(scope, id, {
      ...(disguise(Object.fromEntries(late)) as Fields),
      metadata: disguise(Object.fromEntries(given)) as ApiObjectMetadata,
      apiVersion,
      kind,
    });
    this.#metadata = metadata ?? {};
  }

  override toJson(): Fields {
    const object = reveal(super.toJson()) as { metadata: Fields };
    for (const [key, value] of Object.entries(this.#metadata)) {
      const empty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
      if (empty && !(key in object.metadata)) object.metadata[key] = value;
    }
    return object;
  }
}
