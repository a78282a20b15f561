export type { ValuesDescription } from '@skeg/core/protocol';
export {
  type ModuleOutput,
  type ModuleRequest,
  type OpenModule,
  openModule,
  type SandboxOptions,
  withModule,
} from './open-module.ts';
