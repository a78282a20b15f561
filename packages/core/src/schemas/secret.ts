import { z } from 'zod';

// The mark is a check that passes everything, because checks survive `.min()`, `.describe()` and the like.
const mark = 'skeg.secret';

/**
 * A value that Skeg never prints: errors, diffs and `skeg inspect values` mask it.
 *
 * @param schema What the value must be. Default: a string.
 * @example
 * z.object({ password: secret().min(12), keys: secret(z.record(z.string(), z.string())) })
 */
export function secret(): z.ZodString;
export function secret<Schema extends z.ZodType>(schema: Schema): Schema;
export function secret(schema: z.ZodType = z.string()): z.ZodType {
  const check = new z.core.$ZodCheck({ check: mark });
  check._zod.check = () => {};
  return schema.check(check);
}

/** Whether `secret()` marked this very schema. */
export function isSecret(schema: z.core.$ZodType): boolean {
  return schema._zod.def.checks?.some((check) => check._zod.def.check === mark) ?? false;
}
