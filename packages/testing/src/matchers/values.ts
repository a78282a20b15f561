import { isSkegError } from '@skeg/core/errors';
import type { Verdict } from './verdict.ts';

export function toRefuseValue(received: unknown, path: string, message: string | RegExp = ''): Verdict {
  if (typeof received !== 'function') throw new TypeError('toRefuseValue() takes a function that calls render().');
  const refusals = refusalsOf(received as () => unknown);
  const prefix = path ? `${path}: ` : '';
  const says = (text: string): boolean =>
    typeof message === 'string' ? text.includes(message) : text.search(message) >= 0;
  const match = refusals.find((line) => line.startsWith(prefix) && says(line.slice(prefix.length)));
  if (match) return { pass: true, message: () => `The module should accept ${path}, but says:\n  ${match}` };

  const wanted = `The module should refuse ${path}${message && ` with ${JSON.stringify(String(message))}`}`;
  const outcome = refusals.length > 0 ? ['says:', ...refusals].join('\n  ') : 'accepts the values.';
  return { pass: false, message: () => `${wanted}, but ${outcome}` };
}

/** A module's constructor lists its refusals after a first line. Any other error fails the test as it is. */
function refusalsOf(renderModule: () => unknown): string[] {
  try {
    renderModule();
    return [];
  } catch (error) {
    if (!isSkegError(error) || error.code !== 'invalid-values') throw error;
    return error.message.split('\n  ').slice(1);
  }
}
