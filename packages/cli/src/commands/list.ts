import { instanceStatus, listRecords } from '@skeg/kube/record';
import { type Command, command } from '../frame/command.ts';
import { clusterOptions, connectCluster } from '../options/cluster.ts';
import { formatOption } from '../options/format.ts';
import { log, print, printJson, warn } from '../terminal/output.ts';
import { sourceCells, timeCell } from '../terminal/record-cells.ts';
import { table } from '../terminal/table.ts';

const list: Command = command({
  summary: 'List the instances in a namespace',
  description: 'The status is that of the last run. "skeg status" shows how an instance is doing now.',
  args: {},
  options: {
    'all-namespaces': { short: 'A', description: 'List those of every namespace' },
    ...formatOption,
    ...clusterOptions,
  },
  examples: [
    ['List the instances in one namespace', 'skeg list -n shop'],
    ['List them all, for a script', 'skeg list -A -o json'],
  ],
  async run({ options, signal }) {
    const client = await connectCluster(options, signal);
    const namespace = options['all-namespaces'] ? undefined : client.target.namespace;
    const records = await listRecords(client, namespace, signal, ({ message }) => warn(message));
    const instances = records.map((record) => ({
      name: record.name,
      namespace: record.namespace,
      revision: record.history.at(-1)?.number ?? 0,
      status: instanceStatus(record),
      updated: record.history.at(-1)?.time,
      objects: record.history.at(-1)?.objectCount ?? 0,
      source: record.source,
    }));

    if (options.output === 'json') return printJson(instances);
    if (instances.length === 0) return log(namespace ? `No instances in the namespace ${namespace}.` : 'No instances.');
    const rows = [
      ['NAMESPACE', 'NAME', 'REVISION', 'STATUS', 'OBJECTS', 'UPDATED', 'SOURCE', 'VERSION'],
      ...instances.map(({ namespace, name, revision, status, objects, updated, source }) => [
        ...[namespace, name, `${revision}`, status, `${objects}`, timeCell(updated)],
        ...sourceCells(source),
      ]),
    ];
    print(table(rows.map((row) => row.slice(namespace ? 1 : 0))));
  },
});

export default list;
