import type { KubeError } from '../error.ts';
import { ApiError } from './api-error.ts';

/** What is known of a failed attempt. */
export interface Failure {
  readonly error: KubeError;
  /** The server may have acted on the request. */
  readonly uncertain: boolean;
  /** The Retry-After header. */
  readonly retryAfter?: string;
}

// The server answers 500 when an applied object does not fit its schema, which no retry will change.
const permanent =
  /failed to create (typed|manager)|failed to convert|field not declared in schema|request is too large/;

/**
 * How often a failure of this kind is worth another try.
 * A server that has never answered is more likely a wrong address than a restart, so that is reported at once.
 */
export function retriesFor({ error, uncertain }: Failure, hasAnswered: boolean): number {
  if (error instanceof ApiError) {
    if (error.status === 429) return 30;
    return error.status >= 500 && error.status !== 501 && !permanent.test(error.serverMessage) ? 8 : 0;
  }
  if (error.code === 'no-answer') return hasAnswered ? 1 : 0;
  if (error.code !== 'unreachable') return 0;
  return hasAnswered ? 12 : uncertain ? 5 : 0;
}

/** Milliseconds before the next try: what the server asked for, else a doubling wait with jitter. */
export function delayBefore(retry: number, retryAfter?: string): number {
  const asked = /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) * 1000 : Date.parse(retryAfter ?? '') - Date.now();
  if (asked > 0) return Math.min(asked, 60_000);
  return Math.round(Math.min(100 * 2 ** retry, 5000) * (0.5 + Math.random() / 2));
}
