import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';

// These are apart from the code that runs helm and kustomize, which a module's render does not load.

const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The kustomization file that a path is, or that it holds. */
export function kustomizationAt(source: string): string | undefined {
  const itself = kustomizationNames.includes(basename(source)) ? [source] : [];
  return [...kustomizationNames.map((name) => join(source, name)), ...itself].find(existsSync);
}

/** Whether a source is a chart: on disk, an archive's URL, or in a chart repository. One in a registry is not told. */
export function isChart(source: string): boolean {
  if (/^helm(\+https?)?:\/\//i.test(source)) return true;
  if (/^https?:\/\//i.test(source)) return /\.(tgz|tar\.gz)([?#]|$)/i.test(source);
  if (source.includes('://')) return false;
  if (existsSync(join(source, 'Chart.yaml'))) return true;
  return (/\.(tgz|tar\.gz)$/i.test(source) || basename(source) === 'Chart.yaml') && existsSync(source);
}

/** The source for a chart in a repository, which is given by its URL or by the name that `helm repo add` gave it. */
export function chartInRepository(repository: string, chart: string): string {
  const scheme = repository.startsWith('oci://') ? '' : /^https?:\/\//i.test(repository) ? 'helm+' : 'helm://';
  return `${scheme}${repository.replace(/\/+$/, '')}/${chart}`;
}
