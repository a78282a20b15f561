import { randomUUID } from 'node:crypto';
import { packArtifact, parseReference, pushArtifact, Repository } from '@skeg/oci';

/** Pushes a small artifact that is like no other, for a test to sign. `image` is its name as cosign takes it. */
export async function artifactIn(host: string, name = 'signed') {
  const repository = new Repository(parseReference(`oci://${host}/${name}`), {});
  const packed = packArtifact({
    artifactType: 'application/vnd.skeg.artifact.v1',
    config: { mediaType: 'application/vnd.oci.empty.v1+json', data: Buffer.from('{}') },
    layers: [{ mediaType: 'text/plain', data: Buffer.from(randomUUID()) }],
  });
  await pushArtifact(repository, packed);
  return { repository, artifact: packed.descriptor, image: `${host}/${name}@${packed.descriptor.digest}` };
}
