/** What a matcher returns. Vitest prints a diff of `actual` and `expected`. */
export interface Verdict {
  pass: boolean;
  message(): string;
  actual?: unknown;
  expected?: unknown;
}
