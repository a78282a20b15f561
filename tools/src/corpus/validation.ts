import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Manifest } from '@skeg/core';
import { formatProblem } from '@skeg/core/errors';
import { parseDocuments, readInput } from '@skeg/engine/documents';
import { validate } from '@skeg/engine/validate';
import { connect } from '@skeg/kube/client';
import { startCluster } from '@skeg/testing/cluster';
import { type Server, serve } from '../differential/server.ts';
import { guessExamples, judge, judgeMutants, tally } from '../differential/trial.ts';

const seed = Number(process.env.SKEG_SEED ?? 1);
const mutants = Number(process.env.SKEG_MUTANTS ?? 2500);

/**
 * Judges offline validation by the API server. Every manifest must pass. Of the custom resources and their mutants,
 * none that the server accepts may be refused, and at least 98% of those that it refuses must be.
 */
export default async function validation(dataDirectory: string): Promise<{ passed: number; failed: number }> {
  const crds = (await objectsIn(join(dataDirectory, 'crds'))).filter(({ kind }) => kind === 'CustomResourceDefinition');
  const manifests = [...crds, ...(await objectsIn(join(dataDirectory, 'manifests')))];
  const { faults, unchecked } = validate({ objects: manifests });
  for (const finding of [...faults, ...unchecked]) console.log(`${finding.object} ${formatProblem(finding)}`);
  console.log(`${manifests.length} manifests: ${faults.length} faults, ${unchecked.length} unchecked`);

  const running = process.env.SKEG_TEST_KUBECONFIG;
  const cluster = running ? { kubeconfig: running, stop: async () => {} } : await startCluster();
  let server: Server | undefined;
  try {
    const client = await connect({ kubeconfig: cluster.kubeconfig, env: {}, concurrency: 8 });
    server = await serve(client, crds, (error) => console.log(`Left out: ${error.message.slice(0, 200)}`));
    const outcomes = [
      faults.length === 0,
      ...(await compare(server, await objectsIn(join(dataDirectory, 'resources')))),
    ];
    return { passed: outcomes.filter(Boolean).length, failed: outcomes.filter((passed) => !passed).length };
  } finally {
    await server?.close();
    await cluster.stop();
  }
}

async function compare(server: Server, resources: readonly Manifest[]): Promise<boolean[]> {
  const given = resources
    .map(server.adopt)
    .filter((object, index) => object !== resources[index])
    .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: 'default' } }));
  const first = await judge(server, [...given, ...guessExamples(server, 12, seed)]);
  const examples = first.filter(({ refusal }) => refusal === undefined).map(({ object }) => object);
  const result = tally([...first, ...(await judgeMutants(server, examples, mutants, seed))]);

  const { accepted, refused, refusedByRules, withUnchecked, falseAlarms, missed } = result;
  for (const line of falseAlarms.slice(0, 10)) console.log(`Refused wrongly: ${line.slice(0, 1000)}`);
  for (const line of missed.slice(0, 10)) console.log(`Missed: ${line.slice(0, 1000)}`);
  const caught = refused - missed.length;
  console.log(
    `Seed ${seed}, ${server.crds.length} CRDs, ${accepted + refused} objects, ${withUnchecked} with something unchecked`,
  );
  console.log(`  the server accepts ${accepted}; Skeg refuses ${falseAlarms.length} of them`);
  console.log(`  the server refuses ${refused}; Skeg refuses ${caught} of them, ${refusedByRules} by CEL rules alone`);
  return [accepted > 0 && falseAlarms.length === 0, refused > 0 && caught >= 0.98 * refused];
}

/** Examples repeat their names, so they are read as documents and not as one set of manifests. */
async function objectsIn(directory: string): Promise<Manifest[]> {
  if (!existsSync(directory)) return [];
  return (await readInput(directory)).flatMap((input) => parseDocuments(input).map(({ data }) => data as Manifest));
}
