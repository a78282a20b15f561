import type { IConstruct } from 'constructs';
import { annotate } from './annotate.ts';

/** Random letters and digits. */
export interface GeneratedPassword {
  readonly type: 'password';
  /**
   * The number of characters, from 8 to 4096.
   * @default 32
   */
  readonly length?: number;
}

/** Random bytes, as text or as they are. */
export interface GeneratedBytes {
  readonly type: 'hex' | 'base64' | 'bytes';
  /**
   * The number of bytes before encoding, from 8 to 4096.
   * @default 32
   */
  readonly length?: number;
}

/** A private key in PKCS #8 PEM. RSA keys have 3072 bits, and ECDSA keys use P-256. */
export interface GeneratedKeyPair {
  readonly type: 'rsa' | 'ecdsa' | 'ed25519';
  /**
   * The key of the Secret that gets the public half, in PEM.
   * @default - it is not stored
   */
  readonly publicKey?: string;
}

/** A value that Skeg makes when it first applies a Secret. */
export type GeneratedValue = GeneratedPassword | GeneratedBytes | GeneratedKeyPair;

/**
 * Declares random keys of a Secret, and returns it. Skeg makes each once and keeps it across upgrades and rollbacks.
 * The module never sees them, so its render stays the same.
 *
 * @example generateKeys(new Secret(this, 'auth'), { password: { type: 'password' } });
 */
export function generateKeys<T extends IConstruct>(secret: T, keys: Readonly<Record<string, GeneratedValue>>): T {
  annotate('generateKeys()', secret, { generate: JSON.stringify(keys) }, ['Secret']);
  return secret;
}
