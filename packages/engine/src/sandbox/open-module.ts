import type { Path, Place, Problem } from '@skeg/core/errors';
import {
  type Failure,
  type InstanceSettings,
  isMap,
  protocolVersion,
  type Rendered,
  type Request,
  type ValuesDescription,
} from '@skeg/core/protocol';
import { createMasker } from '@skeg/kube/mask';
import type { CompiledModule } from '../compile/compiled-module.ts';
import { shownPath } from '../documents/input.ts';
import { RenderError, type RenderErrorCode } from '../error.ts';
import { defaultLimits, type Limits } from '../limits/index.ts';
import { checkObjects } from '../manifests/check.ts';
import type { Rendering } from '../render/rendering.ts';
import { type PlacedLayer, placeProblems } from '../values/places.ts';
import { SandboxProcess } from './process.ts';
import { stackReader } from './stack.ts';

export interface SandboxOptions {
  readonly limits?: Limits | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** One render of an open module. */
export interface ModuleRequest extends Omit<InstanceSettings, 'moduleName' | 'moduleVersion'> {
  /** The values, in order. Plain data is `{ data }`. */
  readonly layers: readonly PlacedLayer[];
  /** Also find the file and line of each object, which takes a little longer. */
  readonly origins?: boolean | undefined;
}

/** What a module gave, and which of its packed files it read. */
export type ModuleOutput = Omit<Rendering, 'source'> & { readonly filesRead: readonly string[] };

/** A module in a warm sandbox. Ask one thing at a time, and close it. */
export interface OpenModule {
  describe(): Promise<ValuesDescription>;
  render(request: ModuleRequest): Promise<ModuleOutput>;
  /** The default export as JSON, for a script that is data and no module. */
  evaluate(): Promise<unknown>;
  close(): void;
}

interface Answer {
  readonly reply: { protocol?: number; secrets?: string[]; result?: unknown; failure?: Failure };
  readonly logged: string[];
  readonly filesRead: string[];
}

const moduleCodes: readonly RenderErrorCode[] = ['invalid-values', 'invalid-object', 'not-a-module'];

/** Starts a sandbox for a module. After a render that passes a limit, the next one gets a new process. */
export function openModule(
  compiled: CompiledModule,
  { limits = defaultLimits, signal }: SandboxOptions = {},
): OpenModule {
  let sandbox = new SandboxProcess(compiled, limits);
  const placeIn = stackReader(compiled);
  const entry: Place | undefined = compiled.entry === undefined ? undefined : { file: shownPath(compiled.entry) };

  async function ask(request: Request | { action: 'evaluate' }, layers: readonly PlacedLayer[] = []) {
    if (sandbox.ended) sandbox = new SandboxProcess(compiled, limits);
    const { reply, logged, filesRead } = readAnswer(await sandbox.ask(JSON.stringify(request), signal));
    if ((reply.protocol ?? protocolVersion) > protocolVersion) {
      throw new RenderError('unsupported', 'The module was built for a newer Skeg.', { hint: 'Upgrade Skeg.' });
    }
    const secrets = listOf(reply.secrets).map(String);
    const { text: mask } = createMasker(secrets);
    const notes = listOf(logged).map((line) => ({ message: `the module logged: ${mask(String(line))}` }));
    if (!reply.failure) return { result: reply.result, secrets, notes, filesRead: listOf(filesRead).map(String) };

    const { code, message, hint, stacks, problems } = reply.failure;
    const [place, ...others] = listOf(stacks).flatMap((stack) => placeIn(stack) ?? []);
    const faults: Problem[] = [
      ...placeProblems(listOf(problems), layers).map((problem) => ({
        ...problem,
        message: mask(String(problem.message)),
      })),
      ...others.map((other) => ({ place: other, message: 'also here' })),
      ...notes,
    ];
    throw new RenderError(moduleCodes.find((known) => known === code) ?? 'module-threw', mask(String(message)), {
      place: problems ? undefined : (place ?? entry),
      hint: hint && mask(String(hint)),
      problems: faults,
    });
  }

  return {
    describe: async () => (await ask({ action: 'describe' })).result as ValuesDescription,
    evaluate: async () => (await ask({ action: 'evaluate' })).result,
    close: () => sandbox.close(),
    async render({ layers, origins = false, name, namespace, kubeVersion }) {
      const instance = { name, namespace, kubeVersion, moduleName: compiled.name, moduleVersion: compiled.version };
      const { result, secrets, notes, filesRead } = await ask({ action: 'render', instance, layers, origins }, layers);
      const rendered = (result ?? {}) as Partial<Rendered>;
      const places = listOf(rendered.objects)
        .map((_, index) => rendered.stacks?.[index])
        .map((stack) => (stack ? placeIn(stack) : undefined));
      return {
        objects: checkObjects(listOf(rendered.objects), places, { limits, namespace }),
        origins: places,
        givenValues: isMap(rendered.givenValues) ? rendered.givenValues : {},
        values: isMap(rendered.values) ? rendered.values : {},
        secretPaths: listOf(rendered.secretPaths).filter(Array.isArray) as Path[],
        secrets,
        warnings: notes,
        filesRead,
      };
    },
  };
}

// A module can tamper with the code that answers for it, so nothing in an answer is taken on trust.
function readAnswer(text: string): Answer {
  try {
    const answer = JSON.parse(text);
    if (isMap(answer.reply)) return answer;
  } catch {}
  throw new RenderError('module-threw', "The module's answer could not be read.");
}

function listOf<Item>(list: readonly Item[] | undefined): readonly Item[] {
  return Array.isArray(list) ? list.filter((item) => item !== null) : [];
}

/** Opens a module for the length of one piece of work. */
export async function withModule<Result>(
  compiled: CompiledModule,
  options: SandboxOptions,
  work: (module: OpenModule) => Promise<Result>,
): Promise<Result> {
  const module = openModule(compiled, options);
  try {
    return await work(module);
  } finally {
    module.close();
  }
}
