import { expect, test } from 'vitest';
import { z } from 'zod';
import { describeValues } from './json-schema.ts';

test('every rule that JSON Schema cannot hold is listed, and leaves no wrong pattern behind', () => {
  const coded = {
    refined: z.int().refine((value) => value > 0),
    coerced: z.coerce.number(),
    caught: z.int().catch(1),
    trimmed: z.string().trim().min(1),
    piped: z.string().transform(Number).pipe(z.int()),
    anyCase: z.string().regex(/^a$/i),
  };
  const plain = { reshaped: z.string().transform((text) => text.length), matched: z.string().regex(/^a$/) };
  const { schema, refinements } = describeValues(z.object({ ...coded, ...plain }));
  expect(refinements.flat()).toEqual(Object.keys(coded));
  expect(schema.properties).toMatchObject({
    anyCase: expect.not.objectContaining({ pattern: '^a$' }),
    matched: { pattern: '^a$' },
  });
});
