import type { Place, Problem } from './problem.ts';

// Errors are recognised by this symbol, so that copies of the library, and packages that cannot import it, agree.
const brand = Symbol.for('skeg.error');

/** What an error can say beyond its message. */
export interface ErrorDetails {
  /** How to fix it. */
  readonly hint?: string | undefined;
  readonly place?: Place | undefined;
  /** The separate faults, when several are reported at once. */
  readonly problems?: readonly Problem[] | undefined;
  readonly cause?: unknown;
}

/** A failure that the user can act on. Its `code` is stable; its wording is not. */
export class SkegError<Code extends string = string> extends Error {
  readonly code: Code;
  readonly hint: string | undefined;
  readonly place: Place | undefined;
  readonly problems: readonly Problem[] | undefined;

  constructor(code: Code, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    Object.defineProperty(this, brand, { value: true });
    this.name = 'SkegError';
    this.code = code;
    this.hint = details.hint;
    this.place = details.place;
    this.problems = details.problems;
  }
}

/** Whether an error comes from any Skeg package. */
export function isSkegError(error: unknown): error is SkegError {
  return typeof error === 'object' && error !== null && brand in error;
}
