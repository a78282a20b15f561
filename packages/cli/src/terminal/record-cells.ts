import type { RecordedSource } from '@skeg/kube/record';
import { printable } from './printable.ts';

/** A source in the cells SOURCE and VERSION of a table. */
export function sourceCells({ reference, version }: RecordedSource): [source: string, version: string] {
  return [printable(reference === '-' ? 'stdin' : reference), printable(version ?? '-')];
}

/** A stored time, to the second. */
export function timeCell(time: string | undefined): string {
  return printable(time?.replace(/\.\d+Z$/, 'Z') ?? '-');
}
