export { RenderError, type RenderErrorCode } from './error.ts';
export { defaultLimits, type Limits } from './limits/index.ts';
export { type Rendering, type RenderRequest, render, type SourceInfo } from './render/index.ts';
