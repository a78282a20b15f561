import { type Descriptor, describe, digestOf, mediaTypes, packArtifact, pushArtifact, type Store } from '@skeg/oci';

/** Pushes a container image with one layer for each of two architectures, and returns its index. */
export async function pushImage(store: Store, tag: string, content: string | Uint8Array = tag): Promise<Descriptor> {
  const manifests: Descriptor[] = [];
  for (const architecture of ['amd64', 'arm64']) {
    const platform = { os: 'linux', architecture };
    const data = Buffer.concat([Buffer.from(architecture), Buffer.from(content)]);
    const config = { ...platform, rootfs: { type: 'layers', diff_ids: [digestOf(data)] } };
    const image = packArtifact({
      config: { mediaType: 'application/vnd.oci.image.config.v1+json', data: Buffer.from(JSON.stringify(config)) },
      layers: [{ mediaType: 'application/vnd.oci.image.layer.v1.tar', data }],
    });
    await pushArtifact(store, image);
    manifests.push({ ...image.descriptor, platform });
  }
  // The indentation shows up any copy that encodes a manifest anew.
  const data = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType: mediaTypes.index, manifests }, null, 3));
  const index = describe(mediaTypes.index, data);
  await store.write(index, data);
  await store.tag(index, tag);
  return index;
}
