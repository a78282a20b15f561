import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Api, parseApi } from './api.ts';

let loaded: Api | undefined;

/** The built-in API that ships with Skeg. `@skeg/core/k8s` is generated from it. */
export function shippedApi(): Api {
  if (!loaded) {
    // Assets lie beside a bundle, and two levels above these sources.
    const below = (directory: string): string =>
      fileURLToPath(new URL(`${directory}/assets/generated/kubernetes.json`, import.meta.url));
    const file = existsSync(below('.')) ? below('.') : below('../..');
    loaded = parseApi(readFileSync(file, 'utf8'), file);
  }
  return loaded;
}
