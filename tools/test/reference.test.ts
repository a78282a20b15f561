import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cliReference, referencePath } from '../src/reference.ts';

test('the CLI reference is current: `npm run docs` rewrites it', () => {
  expect(readFileSync(referencePath, 'utf8')).toBe(cliReference());
});
