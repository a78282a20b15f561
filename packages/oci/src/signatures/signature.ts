/** A signature as a registry holds it. Nothing in it has been checked. */
export interface Signature {
  /** A Sigstore bundle that refers to the artifact (cosign 3), or a layer under the `.sig` tag (cosign 2). */
  readonly format: 'bundle' | 'tag';
  /** The bytes that were signed. */
  readonly signed: Buffer;
  readonly signature: Buffer;
  /** The digests that those bytes vouch for. */
  readonly digests: readonly string[];
  /** For a keyless signature: its certificate and the proofs of its time, as the JSON of a Sigstore bundle. */
  readonly keyless: object | undefined;
}

/** The most that is read of one signature. Real ones take a few kilobytes. */
export const largestSignature = 1_000_000;
