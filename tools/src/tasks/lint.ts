import { runTool } from '../workspace.ts';

process.exitCode = runTool('@biomejs/biome', ['check', '--error-on-warnings', ...process.argv.slice(2)]);
