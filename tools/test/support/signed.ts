import { randomUUID } from 'node:crypto';
import { pushArtifact } from '@skeg/oci';
import { repositoryAt, sample } from './artifacts.ts';

/** Pushes a small artifact that is like no other, for a test to sign. `image` is its name as cosign takes it. */
export async function artifactIn(host: string) {
  const repository = repositoryAt(host, 'signed');
  const packed = sample(randomUUID());
  await pushArtifact(repository, packed);
  return { repository, artifact: packed.descriptor, image: `${host}/signed@${packed.descriptor.digest}` };
}
