import { fieldAt, type KubeObject, textAt } from '@skeg/kube/client';
import { readRecord } from '@skeg/kube/record';
import { afterAll, expect } from 'vitest';
import type { Outcome, Running } from '#support/cli.ts';
import { client, startSkeg, unique } from '#support/cluster.ts';
import { type Interceptor, startProxy } from './proxy.ts';

export type Version = 1 | 2;

/** What the CLI is asked to do to the app: apply a version, or delete it. */
export type Step = Version | 'delete';

export interface StartOptions {
  flags?: string[];
  /** Puts a proxy between the CLI and the API server. */
  intercept?: Interceptor;
  /** The kubeconfig's user, behind a proxy. */
  user?: object;
  /** The fate of the Deployment's pods. */
  fate?: string;
}

const kinds = {
  ConfigMap: 'v1',
  Secret: 'v1',
  Deployment: 'apps/v1',
  Job: 'batch/v1',
  ClusterRole: 'rbac.authorization.k8s.io/v1',
};

// They do not go with the namespace.
const roles: string[] = [];
afterAll(async () => {
  await Promise.all(roles.map((name) => client.delete({ apiVersion: kinds.ClusterRole, kind: 'ClusterRole', name })));
});

/**
 * An instance with one of each thing that makes a run hard to resume. From version 1 to 2, an object is created, one
 * updated, one pruned and a staged Job replaced. One object is cluster-scoped, and a generated password must be kept.
 */
export class App {
  readonly name = unique('app');
  readonly namespace: string;

  constructor(namespace: string) {
    this.namespace = namespace;
    roles.push(this.name);
  }

  async start(step: Step, { flags = [], intercept, user, fate = 'ready' }: StartOptions = {}): Promise<Running> {
    const proxy = intercept && (await startProxy(intercept, user));
    const args = step === 'delete' ? ['delete', this.name] : ['apply', this.name, '-'];
    const running = startSkeg([...args, '-n', this.namespace, ...flags], {
      input:
        step === 'delete' ? '' : JSON.stringify({ apiVersion: 'v1', kind: 'List', items: this.#objects(step, fate) }),
      env: proxy && { KUBECONFIG: proxy.kubeconfig },
    });
    return { ...running, done: running.done.finally(proxy?.close) };
  }

  /** Runs a step, which must succeed and leave the cluster as a run without faults does. */
  async reach(step: Step, options?: StartOptions): Promise<Outcome> {
    const password = await this.#password();
    const outcome = await (await this.start(step, options)).done;
    expect(outcome.code, outcome.stderr).toBe(0);
    await this.expectAt(step);
    if (password && step !== 'delete') expect(await this.#password()).toBe(password);
    return outcome;
  }

  /** Objects are found by name, since an orphan may be one that no label or record leads to. */
  async expectAt(step: Step): Promise<void> {
    const lists = Object.entries(kinds).map(([kind, apiVersion]) =>
      client.list({ apiVersion, kind }, { namespace: this.namespace }),
    );
    const live = (await Promise.all(lists)).flat().filter(({ metadata }) => metadata.name.includes(this.name));
    if (step === 'delete') return expect(live.map(summary)).toEqual([]);

    const storage = live.filter(({ metadata }) => metadata.name.startsWith('skeg.'));
    const objects = live.filter((object) => !storage.includes(object));
    expect(objects.map(summary).sort()).toEqual(this.#objects(step, 'ready').map(summary).sort());
    expect(objects.find(({ kind }) => kind === 'Deployment')?.status).toMatchObject({ updatedReplicas: 1 });
    expect(objects.find(({ kind }) => kind === 'Job')?.status).toMatchObject({ succeeded: 1 });

    const { history = [], inventory = [], lock } = (await this.record()) ?? {};
    expect([history.at(-1)?.status, lock]).toEqual(['deployed', undefined]);
    expect(inventory.map(({ uid }) => uid).sort()).toEqual(objects.map(({ metadata }) => metadata.uid).sort());
    expect(storage).toHaveLength(1 + new Set(history.map(({ chunks }) => chunks.digest)).size);
  }

  record() {
    return readRecord(client, this);
  }

  async #password(): Promise<string | undefined> {
    const secret = await client.get({ apiVersion: 'v1', kind: 'Secret', name: this.name, namespace: this.namespace });
    return textAt(secret, 'data', 'password');
  }

  #objects(version: Version, fate: string): KubeObject[] {
    const object = (kind: keyof typeof kinds, suffix: string, fields: object, annotations = {}): KubeObject => ({
      apiVersion: kinds[kind],
      kind,
      metadata: { name: this.name + suffix, annotations },
      ...fields,
    });
    const labels = { app: this.name };
    const containers = [{ name: 'app', image: `registry.example/app:${version}` }];
    const template = { metadata: { labels, annotations: { 'simulate.skeg.dev/fate': fate } }, spec: { containers } };
    const migration = { spec: { template: { spec: { containers, restartPolicy: 'Never' } } } };
    return [
      object('ConfigMap', `-only-in-${version}`, { data: { a: 'b' } }),
      object('Secret', '', {}, { 'skeg.dev/generate': '{"password":{"type":"password","length":32}}' }),
      object('ClusterRole', '', { rules: [] }),
      object('Job', '', migration, { 'skeg.dev/stage': 'pre', 'skeg.dev/force': 'true' }),
      object('Deployment', '', { spec: { selector: { matchLabels: labels }, template } }),
    ];
  }
}

function summary({ kind, metadata, spec }: KubeObject): string {
  const [container] = (fieldAt(spec, 'template', 'spec', 'containers') ?? []) as { image: string }[];
  return [`${kind}/${metadata.name}`, container?.image, metadata.deletionTimestamp].filter(Boolean).join(' ');
}
