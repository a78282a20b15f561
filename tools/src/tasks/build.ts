import { buildCli } from '../build/cli.ts';
import { buildSandbox } from '../build/sandbox.ts';

await buildSandbox();
await buildCli();
