import { createHash } from 'node:crypto';
import { isMap } from '../client/index.ts';

/** JSON in which the order of a map's keys makes no difference. */
export function canonicalJson(value: unknown): string {
  const sorted = (_key: string, child: unknown): unknown =>
    isMap(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child;
  return JSON.stringify(value, sorted) ?? '';
}

/** A short hash of plain data. */
export function hashOf(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('base64url').slice(0, 16);
}
