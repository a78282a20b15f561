import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { type ArtifactInput, type FileInput, type Packed, packArchive, packArtifact } from '@skeg/oci';
import { directoryWith } from './files.ts';

/** The files of a small module. It reads one of them, and has an image that its defaults do not use. */
export function moduleFiles(images = 'registry.example'): Record<string, string> {
  return {
    'package.json': JSON.stringify({
      name: 'greeter',
      version: '1.0.0',
      description: 'Says hello',
      license: 'MIT',
      scripts: { prepack: 'exit 1', postinstall: 'exit 1' },
    }),
    'README.md': '# Greeter\n',
    'motd.txt': 'Be kind',
    'module.ts': `import { readFileSync } from 'node:fs';
import { image, Module } from '@skeg/core';
import { ApiObject } from 'cdk8s';
import { z } from 'zod';

const Values = z.object({
  image: image({ repository: '${images}/greeter', tag: '1' }),
  metrics: image({ repository: '${images}/metrics', tag: '2' }),
  greeting: z.string().default('hello').describe('What to say'),
});

export default class Greeter extends Module.of(Values) {
  readonly config = new ApiObject(this, 'config', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    data: { greeting: this.values.greeting, motd: readFileSync(\`\${import.meta.dirname}/motd.txt\`, 'utf8') },
  });
  readonly pod = new ApiObject(this, 'pod', {
    apiVersion: 'v1',
    kind: 'Pod',
    spec: { containers: [{ name: 'main', image: this.values.image.reference }] },
  });
}
`,
  };
}

/** A key pair in files, with no password. */
export function keyFiles() {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = publicKey.export({ format: 'pem', type: 'spki' }).toString();
  const directory = directoryWith({ 'team.key': privateKey.export({ format: 'pem', type: 'pkcs8' }), 'team.pub': pem });
  return { privateKey, pem, key: join(directory, 'team.key'), pub: join(directory, 'team.pub') };
}

// A module carries its own driver, so the first format of the artifact includes the first messages to and from it.
const driver = `module.exports = { '@skeg/core/driver': () => ({
  answer: (load, { instance }) => ({ protocol: 1, secrets: [], result: {
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: instance.name }, data: load().default(instance) }],
    givenValues: {}, values: {}, secretPaths: [],
  } }),
}) };`;

/**
 * A module in the first format, written out in full: artifacts like it are in registries for good, so this must never
 * be changed to suit the code. It renders one ConfigMap with its version and a file of its own.
 */
export function storedModule(
  version: string,
  changes: { config?: object; script?: string; sources?: FileInput[]; artifact?: Partial<ArtifactInput> } = {},
): Packed {
  const {
    sources = [{ path: 'note.txt', data: 'from the sources' }],
    script = `exports.default = ({ moduleVersion }) => ({ version: moduleVersion, note: require('fs').readFileSync('note.txt', 'utf8') });`,
  } = changes;
  const layer = (name: string, files: FileInput[]) => ({
    mediaType: `application/vnd.skeg.module.${name}.v1.tar+gzip`,
    data: packArchive(files),
  });
  const config = {
    formatVersion: 1,
    name: 'stored',
    version,
    schema: {},
    images: [],
    dependencies: [],
    ...changes.config,
  };
  return packArtifact({
    artifactType: 'application/vnd.skeg.module.v1',
    config: { mediaType: 'application/vnd.skeg.module.config.v1+json', data: Buffer.from(JSON.stringify(config)) },
    layers: [
      layer('sources', sources),
      layer('code', [
        { path: 'module.js', data: script },
        { path: 'module.js.map', data: '{"version":3,"sources":[],"names":[],"mappings":""}' },
        { path: 'module.json', data: '{"kubernetes":">=1.20","sources":["note.txt"],"others":{}}' },
      ]),
      layer('dependencies', [{ path: 'dependencies.js', data: driver }]),
    ],
    annotations: { 'org.opencontainers.image.version': version },
    ...changes.artifact,
  });
}
