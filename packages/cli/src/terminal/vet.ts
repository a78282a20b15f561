import { formatProblem } from '@skeg/core/errors';
import type { VetReport } from '@skeg/engine/vet';
import { log, paint } from './output.ts';

const colours = { passed: 'green', failed: 'red', skipped: 'dim', error: 'red', warning: 'yellow' } as const;

/** Prints each check, with what it found below it. */
export function printVetReport({ checks, findings }: VetReport): void {
  for (const { name, outcome, objects } of checks) {
    const detail = outcome === 'skipped' ? 'the module requires values' : objects !== undefined && `${objects} objects`;
    log(`${paint(colours[outcome], outcome.padEnd(7))} ${name}${detail ? ` (${detail})` : ''}`);
    for (const finding of findings.filter(({ check }) => check === name)) {
      log(`  ${paint(colours[finding.severity], `${finding.severity}:`)} ${formatProblem(finding)}`);
    }
  }
}
