import type { RegistryOptions } from '@skeg/oci';
import { Cache } from '@skeg/oci/cache';
import type { Options } from '../frame/command.ts';

/** The flags of every command that talks to a registry. */
export const registryOptions = {
  insecure: { description: 'Allow plain HTTP and unverified certificates for registries' },
  'ca-file': {
    value: 'FILE',
    completion: 'file',
    description: 'Trust the certificate authorities in this PEM file for registries (default: $SKEG_CA_FILE)',
  },
} as const;

/** The limit on what an artifact may unpack to. */
export const unpackedOption = {
  'max-module-size': { value: 'SIZE', default: '512MB', description: 'Largest artifact, unpacked' },
} as const;

/** How to reach registries, by the flags and with the user's cache. */
export function registrySettings(options: Options<typeof registryOptions>, signal: AbortSignal): RegistryOptions {
  return { insecure: options.insecure, caFile: options['ca-file'], cache: new Cache(), signal };
}
