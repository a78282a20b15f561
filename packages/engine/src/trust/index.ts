export { TrustError, type TrustErrorCode } from './error.ts';
export { readMaterial } from './material.ts';
export { requireTrust, type Trust } from './require.ts';
