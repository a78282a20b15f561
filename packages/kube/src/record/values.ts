import type { KubeObject } from '../client/index.ts';
import { valueAt, withValue } from '../fields/path.ts';
import { createMasker } from '../mask/index.ts';
import type { RecordedValues } from './record.ts';

/** Recorded values, fit to be shown: the secret ones are hidden, and so is their text, or a Secret's, in any other. */
export function maskedValues(
  values: RecordedValues,
  which: 'given' | 'effective',
  objects: readonly KubeObject[] = [],
): Record<string, unknown> {
  const hidden = values.secretPaths.reduce(
    (result, path) => ((valueAt(result, path) ?? null) === null ? result : withValue(result, path, '***')),
    values[which],
  );
  return createMasker(values.secrets, objects).data(hidden);
}
