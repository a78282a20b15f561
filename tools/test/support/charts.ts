import { join } from 'node:path';
import { directoryWith } from './files.ts';
import { program } from './programs.ts';

/** A chart named `web` with these files. */
export function chartWith(files: Record<string, string>, version = '1.0.0'): string {
  return directoryWith({ 'Chart.yaml': `apiVersion: v2\nname: web\nversion: ${version}\n`, ...files });
}

/** The variables under which Skeg runs this Helm, with none of the developer's repositories, plugins or clusters. */
export async function helmEnvironment(
  name: 'helm' | 'helm3' = 'helm',
): Promise<Record<string, string> & { SKEG_HELM: string }> {
  const home = directoryWith();
  return {
    SKEG_HELM: await program(name),
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_CONFIG_HOME: join(home, 'config'),
    HELM_DATA_HOME: join(home, 'data'),
    KUBECONFIG: join(home, 'no-kubeconfig'),
  };
}

/** A template of a ConfigMap with this data, given as YAML in flow style. */
export function configMap(name: string, data = '{}', annotations = '{}'): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, annotations: ${annotations}}\ndata: ${data}\n`;
}

/** A template of a Job that is a hook. `more` is further annotations, in flow style. */
export function hookJob(name: string, events: string, more = '', tag = '1'): string {
  return `apiVersion: batch/v1
kind: Job
metadata: {name: ${name}, annotations: {helm.sh/hook: "${events}", ${more}}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: "registry.example/job:${tag}"}]}}, backoffLimit: 0}
`;
}
