import { runTool } from '../workspace.ts';

process.exitCode = runTool('typescript', ['--project', 'tsconfig.json']);
