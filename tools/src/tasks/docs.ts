import { writeFileSync } from 'node:fs';
import { build } from '../build/index.ts';
import { cliReference, referencePath } from '../reference.ts';

await build();
writeFileSync(referencePath, cliReference());
