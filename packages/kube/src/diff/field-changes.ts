import { isMap, type KubeObject } from '../client/index.ts';
import { createMasker, isSecret, type Masker, masked } from '../mask/masker.ts';
import { type Difference, differences } from './differences.ts';
import { diffLines } from './lines.ts';

/** One changed field, safe to show. */
export interface FieldChange {
  /** Such as `spec.template.spec.containers[name=web].image` or `data["nginx.conf"]`. */
  readonly path: string;
  /** For `reorder`, `before` and `after` list the keys of the items that stayed. */
  readonly type: 'add' | 'remove' | 'change' | 'reorder';
  readonly before?: unknown;
  readonly after?: unknown;
  /** Unified hunks, in place of `before` and `after` for text of several lines. */
  readonly lines?: readonly string[];
}

const noSecrets = createMasker([]);

/**
 * The fields that differ, apart from status and what else the server maintains. A Secret's data is always masked.
 * If one side is missing, each top-level field is one change.
 */
export function diffObjects(
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  masker: Masker = noSecrets,
): FieldChange[] {
  const object = after ?? before;
  return object ? differences(before, after).map((difference) => changeOf(object, difference, masker)) : [];
}

/** Makes a difference in an object safe to show. */
export function changeOf(
  object: KubeObject,
  { steps, before, after, ...difference }: Difference,
  masker: Masker,
): FieldChange {
  const path = masker.text(difference.path);
  const type = difference.reordered
    ? 'reorder'
    : before === undefined
      ? 'add'
      : after === undefined
        ? 'remove'
        : 'change';
  const secret = isSecret(object) && (steps[0] === 'data' || steps[0] === 'stringData');
  if (!secret && typeof before === 'string' && typeof after === 'string' && /\n./s.test(before + after)) {
    return { path, type, lines: diffLines(before, after, masker) };
  }
  const show = (value: unknown): unknown => {
    if (!secret) return masker.data(value);
    return steps.length === 1 && isMap(value)
      ? Object.fromEntries(Object.keys(value).map((key) => [masker.text(key), masked]))
      : masked;
  };
  return {
    path,
    type,
    ...(before !== undefined && { before: show(before) }),
    ...(after !== undefined && { after: show(after) }),
  };
}
