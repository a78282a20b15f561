import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../build/index.ts';
import { root, runTool } from '../workspace.ts';

interface Report {
  readonly numPassedTests: number;
  readonly testResults: readonly { status: string; assertionResults: readonly { status: string }[] }[];
}

await build();
const file = join(root, 'out/test-report.json');
rmSync(file, { force: true });
const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
const code = runTool('vitest', ['run', ...reporters, ...process.argv.slice(2)]);

const report: Report | undefined = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
// A file that fails to load, or whose setup fails, has no failed test of its own to count.
const failures = (report?.testResults ?? []).map(({ status, assertionResults }) =>
  Math.max(assertionResults.filter((test) => test.status === 'failed').length, status === 'failed' ? 1 : 0),
);
const failed = Math.max(
  failures.reduce((sum, count) => sum + count, 0),
  code === 0 ? 0 : 1,
);
console.log(`${report?.numPassedTests ?? 0} passed, ${failed} failed`);
process.exitCode = code;
