import { requireRecord } from '@skeg/kube/record';
import { type Command, command } from '../../frame/command.ts';
import { clusterOptions, connectCluster } from '../../options/cluster.ts';
import { formatOption } from '../../options/format.ts';
import { instanceArgument } from '../../options/instance.ts';
import { print, printJson } from '../../terminal/output.ts';
import { printable } from '../../terminal/printable.ts';
import { table } from '../../terminal/table.ts';

const inspectResources: Command = command({
  summary: 'List the objects that an instance owns',
  description:
    'In the order of applying. A retained object has left the source, and stays for its data or for a rollback.',
  args: instanceArgument,
  options: { ...formatOption, ...clusterOptions },
  examples: [['List them', 'skeg inspect resources web -n shop']],
  async run({ args, options, signal }) {
    const client = await connectCluster(options, signal);
    const { inventory } = await requireRecord(client, { name: args.name, namespace: client.target.namespace }, signal);
    const objects = inventory
      .toSorted((a, b) => a.step - b.step)
      .map(({ apiVersion, kind, namespace, name, retained = false }) => ({
        apiVersion,
        kind,
        namespace,
        name,
        retained,
      }));
    if (options.output === 'json') return printJson(objects);
    const rows = objects.map(({ apiVersion, kind, namespace = '-', name, retained }) =>
      [kind, namespace, name, apiVersion, retained ? 'retained' : ''].map(printable),
    );
    print(table([['KIND', 'NAMESPACE', 'NAME', 'API VERSION'], ...rows]));
  },
});

export default inspectResources;
