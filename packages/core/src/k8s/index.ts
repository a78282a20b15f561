export { ApiResource } from './api-resource.ts';
export * from './generated/index.ts';
