import { OciError } from '../error.ts';

/** Why signing or verifying failed. */
export type SignatureErrorCode =
  | 'invalid-key'
  | 'wrong-password'
  | 'invalid-sigstore-config'
  | 'no-identity-token'
  | 'signing-failed'
  | 'unsigned'
  | 'untrusted';

/** A failure to sign or to verify. */
export class SignatureError extends OciError<SignatureErrorCode> {}
