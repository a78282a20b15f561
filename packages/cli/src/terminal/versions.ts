import type { ListedVersion } from '@skeg/oci';
import { print, printJson } from './output.ts';
import { table } from './table.ts';

/** Prints a repository's versions. */
export function printVersions(versions: readonly ListedVersion[], format: 'text' | 'json'): void {
  if (format === 'json') printJson(versions);
  else print(table([['VERSION', 'DIGEST'], ...versions.map(({ version, digest }) => [version, digest])]));
}
