import { isSkegError, SkegError } from '../errors/index.ts';
import type { AnyModuleClass } from '../module/module.ts';
import { ConstructError, synthesize } from '../module/synthesize.ts';
import { type Failure, protocolVersion, type Rendered, type Reply, type Request } from '../protocol/messages.ts';
import { checkValues } from '../values/check.ts';
import { withDefaults } from '../values/defaults.ts';
import { describeValues } from '../values/json-schema.ts';
import { mergeLayers } from '../values/layers.ts';
import type { ValueProblem } from '../values/problems.ts';
import { findSecrets, listenForSecrets } from '../values/secrets.ts';
import { originOf, trackOrigins } from './origins.ts';

/** Serves one request inside the sandbox. `load` runs the module's code and returns its exports. */
export function answer(load: () => { default?: unknown }, request: Request): Reply {
  const secrets = new Set<string>();
  try {
    trackOrigins();
    const moduleClass = moduleIn(load());
    const result =
      request.action === 'describe' ? describeValues(moduleClass.schema) : render(moduleClass, request, secrets);
    return { protocol: protocolVersion, secrets: [...secrets], result };
  } catch (error) {
    return { protocol: protocolVersion, secrets: [...secrets], failure: failureOf(error) };
  }
}

function moduleIn({ default: candidate }: { default?: unknown }): AnyModuleClass {
  if (typeof candidate === 'function' && 'schema' in candidate) return candidate as AnyModuleClass;
  throw new SkegError('not-a-module', 'The default export is not a module.', {
    hint: 'Write: export default class Web extends Module.of(Values) { … }',
  });
}

function render(moduleClass: AnyModuleClass, request: Request & { action: 'render' }, secrets: Set<string>): Rendered {
  const { schema } = moduleClass;
  const keep = (texts: readonly string[]): void => {
    for (const text of texts) secrets.add(text);
  };
  listenForSecrets(keep);
  const note = (...forms: unknown[]) => {
    const found = findSecrets(schema, ...forms);
    keep(found.texts);
    return found.paths;
  };
  const givenValues = mergeLayers(schema, request.layers);
  // Before any of the author's rules run, since one may throw with the value in its message.
  note(givenValues);
  note(withDefaults(schema, givenValues));
  const checked = checkValues(schema, givenValues);
  if (!checked.ok) throw new SkegError('invalid-values', 'The values are not valid.', { problems: checked.problems });
  const secretPaths = note(givenValues, checked.values);

  const { objects, constructs } = synthesize(moduleClass, request.instance, givenValues);
  const stacks = request.origins ? constructs.map(originOf) : [];
  return { objects, stacks, givenValues, values: checked.values as Record<string, unknown>, secretPaths };
}

function failureOf(error: unknown): Failure {
  const stack = error instanceof Error ? [error.stack ?? ''] : [];
  if (!isSkegError(error)) {
    const named = error instanceof Error && error.name === 'Error';
    return { code: 'module-threw', message: named ? error.message : String(error), stacks: stack };
  }
  const { code, message, hint, problems } = error;
  const stacks = error instanceof ConstructError ? error.constructs.map(originOf) : stack;
  return { code, message, hint, stacks, problems: problems as ValueProblem[] | undefined };
}
