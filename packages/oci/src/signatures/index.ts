export { SignatureError, type SignatureErrorCode } from './error.ts';
export { parsePrivateKey, parsePublicKey } from './keys.ts';
export type { SigstoreDocument } from './public-service.ts';
export { sign } from './sign.ts';
export { keylessSigner, keySigner, type Signer, type SignerOptions } from './signer.ts';
export { type Authority, type Verified, type VerifyOptions, verify } from './verify.ts';
