import type { Vendored } from '@skeg/codegen/vendor';
import { log, print, printJson, warn } from './output.ts';

/** Prints the files to import constructs from, and how many files changed. */
export function printVendored(vendored: Vendored, format: 'text' | 'json'): void {
  const { constructs, changes, unrepaired } = vendored;
  if (format === 'json') printJson(vendored);
  else print(constructs.map((path) => `${path}\n`).join(''));
  const counts = (['create', 'update', 'delete'] as const).flatMap((action) => {
    const count = changes.filter((change) => change.action === action).length;
    return count > 0 ? `${count} ${action}d` : [];
  });
  if (counts.length > 0) log(`Files: ${counts.join(', ')}.`);
  else if (unrepaired.length === 0) log('The vendored types are up to date.');
  for (const path of unrepaired) warn(`${path} is missing or edited, and its source was not read. Vendor it again.`);
}
