import { transformSync } from 'esbuild';
import { z } from 'zod';
import { secret } from '../../../packages/core/src/schemas/secret.ts';

/** Runs a generated values.ts and returns its schema. */
export function valuesOf(source: string): z.ZodType {
  const { code } = transformSync(source, { loader: 'ts', format: 'cjs' });
  const module = { exports: {} as { Values: z.ZodType } };
  new Function('module', 'require', code)(module, () => ({ z, secret }));
  return module.exports.Values;
}
