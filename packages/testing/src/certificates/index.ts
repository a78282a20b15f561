export { createAuthority, type Identity, issueCertificate, type KeyPair } from './authority.ts';
