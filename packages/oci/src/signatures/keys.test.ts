import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { cosignKeys, keyPassword } from '#support/cosign.ts';
import { parsePrivateKey, parsePublicKey } from './keys.ts';

let secret: string;
let known: string;
beforeAll(async () => {
  const { key, pub } = await cosignKeys();
  [secret, known] = [readFileSync(key, 'utf8'), readFileSync(pub, 'utf8')];
});

const password = async () => keyPassword;
const pkcs8 = { format: 'pem', type: 'pkcs8' } as const;

test.each<[string, (text: string) => string]>([
  ['as cosign wrote them', (text) => text],
  ['with CRLF, indentation and a note above', (text) => `release key\n${text}`.replaceAll('\n', '\r\n  ')],
  ["under cosign 1's label", (text) => text.replaceAll('SIGSTORE', 'COSIGN')],
])('key files are read %s', async (_, resave) => {
  const key = await parsePrivateKey(resave(secret), 'cosign.key', password);
  expect(createPublicKey(key).equals(parsePublicKey(resave(known), 'cosign.pub'))).toBe(true);
});

test('a password is asked for only when the key has one', async () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ask = vi.fn(password);
  await parsePrivateKey(privateKey.export(pkcs8).toString(), 'plain.pem', ask);
  expect(ask).not.toHaveBeenCalled();
  const locked = privateKey.export({ ...pkcs8, cipher: 'aes-256-cbc', passphrase: keyPassword }).toString();
  expect((await parsePrivateKey(locked, 'locked.pem', ask)).equals(privateKey)).toBe(true);
});

test('a wrong password is named as the cause', async () => {
  await expect(parsePrivateKey(secret, 'cosign.key', async () => 'wrong')).rejects.toMatchObject({
    code: 'wrong-password',
  });
});

test('the wrong half of a pair is named, and not quoted', async () => {
  await expect(parsePrivateKey(known, 'cosign.pub', password)).rejects.toThrow(/^cosign.pub is a public key\.$/);
  expect(() => parsePublicKey(secret, 'cosign.key')).toThrow(/^cosign.key is a private key\.$/);
});

test('a damaged key, a file of several and a weak key are refused', async () => {
  const cut = (text: string) => text.replace(/\n.{64}/, '');
  await expect(parsePrivateKey(cut(secret), 'cosign.key', password)).rejects.toThrow('damaged');
  expect(() => parsePublicKey(cut(known), 'cosign.pub')).toThrow('damaged');
  expect(() => parsePublicKey(known + known, 'all.pub')).toThrow('holds 2 keys');
  const weak = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export(pkcs8).toString();
  await expect(parsePrivateKey(weak, 'weak.pem', password)).rejects.toThrow('does not take: rsa 1024');
});
