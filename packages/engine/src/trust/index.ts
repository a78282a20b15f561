export { TrustError, type TrustErrorCode } from './error.ts';
export { readMaterial } from './material.ts';
export { needsSignature, requireTrust, type Trust } from './require.ts';
