import { formatProblem, isSkegError, type Problem } from '@skeg/core/errors';
import { createMasker } from '@skeg/kube/diff';
import { compileModule, requireProject } from '../compile/index.ts';
import type { Limits } from '../limits/index.ts';
import { checkSupported, kubeVersionOf } from '../render/index.ts';
import { type ModuleOutput, withModule } from '../sandbox/index.ts';
import { readLayers, type ValuesInput } from '../values/index.ts';
import { imagesOf } from './images.ts';
import { sampleFiles } from './samples.ts';
import { checkTypes } from './types.ts';

export interface VetRequest {
  /** A module's directory or file. */
  readonly path: string;
  /** Values to try, besides the defaults and the sample files. */
  readonly values?: ValuesInput | undefined;
  readonly kubeVersion?: string | undefined;
  readonly limits?: Limits | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Something that is wrong with a module, or that may be. */
export interface Finding extends Problem {
  readonly severity: 'error' | 'warning';
  /** The check that met it first: `types`, `defaults`, or a values file. */
  readonly check: string;
}

export interface VetReport {
  /** No finding is an error. */
  readonly ok: boolean;
  /** `skipped` is for the defaults of a module that requires values. */
  readonly checks: readonly { name: string; outcome: 'passed' | 'failed' | 'skipped'; objects?: number }[];
  readonly findings: readonly Finding[];
}

/** Type-checks a module, and renders it with its defaults and with each sample values file. */
export async function vetModule(request: VetRequest): Promise<VetReport> {
  const project = requireProject(request.path);
  const kubeVersion = kubeVersionOf(request.kubeVersion);
  const compiled = await compileModule(request.path, request);
  await checkSupported(kubeVersion, compiled.kubernetes);

  const samples = sampleFiles(project);
  const { files = [], sets = [] } = request.values ?? {};
  const trials = new Map<string, ValuesInput>([
    ['defaults', {}],
    ...samples.map((file) => [file, { files: [file] }] as const),
  ]);
  if (files.length + sets.length > 0)
    trials.set([...files, ...(sets.length > 0 ? ['--set'] : [])].join(' + '), { files, sets });

  const checks: VetReport['checks'][number][] = [];
  const findings = new Map<string, Finding>();
  const record = (
    name: string,
    errors: readonly Problem[],
    warnings: readonly Problem[] = [],
    objects?: number,
  ): void => {
    checks.push({ name, outcome: errors.length > 0 ? 'failed' : 'passed', objects });
    for (const problem of [...errors, ...warnings]) {
      const severity = errors.includes(problem) ? 'error' : 'warning';
      if (!findings.has(formatProblem(problem)))
        findings.set(formatProblem(problem), { ...problem, severity, check: name });
    }
  };

  record(
    'types',
    await checkTypes(
      project,
      samples.filter((file) => file.endsWith('.ts')),
      request.signal,
    ),
  );
  await withModule(compiled, request, async (module) => {
    for (const [name, values] of trials) {
      try {
        const layers = await readLayers(values, request);
        const output = await module.render({ name: 'vet', namespace: 'default', kubeVersion, layers, origins: true });
        record(name, [], [...output.warnings, ...unpinnedImages(output)], output.objects.length);
      } catch (error) {
        if (!isSkegError(error)) throw error;
        const needsValues =
          name === 'defaults' && error.code === 'invalid-values' && error.problems?.every(isMissingValue);
        if (needsValues && trials.size > 1) checks.push({ name, outcome: 'skipped' });
        else record(name, [...problemsOf(error), ...(needsValues ? [{ message: sampleAdvice }] : [])]);
      }
    }
  });
  return { ok: checks.every(({ outcome }) => outcome !== 'failed'), checks, findings: [...findings.values()] };
}

const sampleAdvice = 'The module requires values, so it needs a sample: add a values.yaml, or pass -f.';

function isMissingValue({ message }: Problem): boolean {
  return /^required|needs a tag/.test(message);
}

function problemsOf(error: {
  message: string;
  hint?: string | undefined;
  place?: Problem['place'];
  problems?: readonly Problem[] | undefined;
}): Problem[] {
  const { message, hint, place, problems = [] } = error;
  const summary = { place, message: [message, hint].filter(Boolean).join(' ') };
  return place || problems.length === 0 ? [summary, ...problems] : [...problems];
}

function unpinnedImages({ objects, origins, secrets }: ModuleOutput): Problem[] {
  const { text: mask } = createMasker(secrets);
  return objects.flatMap((object, index) =>
    imagesOf(object)
      .filter((image) => !image.includes('@'))
      .map((image) => ({
        place: origins[index],
        message: mask(`the image ${image} has no digest, so what runs can change`),
      })),
  );
}
