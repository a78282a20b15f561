import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// Each app is a ServiceAccount, a ConfigMap, a Service and a Deployment at 0 replicas. `revision` goes into the first
// app's ConfigMap alone, so that changing it changes one object.
const module = `import { Module } from '@skeg/core';
import { ConfigMap, Deployment, Env, ServiceAccount } from 'cdk8s-plus-28';
import { z } from 'zod';

export default class Apps extends Module.of(z.object({ apps: z.int(), revision: z.string().default('0') })) {
  static readonly recommendedLabels = false;

  readonly services = Array.from({ length: this.values.apps }, (_, index) => {
    const metadata = { name: 'app-' + index };
    const serviceAccount = new ServiceAccount(this, 'account' + index, { metadata });
    const data = { revision: index === 0 ? this.values.revision : '0' };
    const config = new ConfigMap(this, 'config' + index, { metadata, data });
    const container = { image: 'registry.example/app:1.0.0', portNumber: 8080, envFrom: [Env.fromConfigMap(config)] };
    const app = new Deployment(this, 'app' + index, { metadata, replicas: 0, serviceAccount, containers: [container] });
    return app.exposeViaService(metadata);
  });
}
`;

function write(file: string, text: string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** Writes the module, and returns its path. Its values are `apps` and `revision`. */
export function writeModule(directory: string): string {
  return write(join(directory, 'module/apps.ts'), module);
}

/**
 * Writes a chart with the same values and the same output, and returns its path.
 *
 * @param oneApp What the module renders for one app in the namespace `default`.
 */
export function writeChart(directory: string, oneApp: string): string {
  const app = oneApp
    .replaceAll('app-0', 'app-{{ $index }}')
    .replaceAll('namespace: default', 'namespace: {{ $.Release.Namespace }}')
    .replace('revision: "0"', 'revision: {{ ternary $.Values.revision "0" (eq $index 0) | quote }}');
  write(
    join(directory, 'chart/templates/apps.yaml'),
    `{{- range $index := until (int .Values.apps) }}\n---\n${app}{{- end }}\n`,
  );
  write(join(directory, 'chart/values.yaml'), 'revision: "0"\n');
  return dirname(write(join(directory, 'chart/Chart.yaml'), 'apiVersion: v2\nname: apps\nversion: 1.0.0\n'));
}
