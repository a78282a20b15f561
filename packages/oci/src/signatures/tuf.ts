// Loaded only when it is needed. A lazy import of the CommonJS package itself would lose its named exports in a bundle.
export { DEFAULT_MIRROR_URL, initTUF } from '@sigstore/tuf';
