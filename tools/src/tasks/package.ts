import { join } from 'node:path';
import { build } from '../build/index.ts';
import { packageCli } from '../package.ts';
import { root } from '../workspace.ts';

await build();
console.log(await packageCli(join(root, 'out')));
