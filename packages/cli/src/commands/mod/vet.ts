import { vetModule } from '@skeg/engine/vet';
import { type Command, command } from '../../frame/command.ts';
import { formatOption } from '../../options/format.ts';
import { limitOptions, limitsFrom } from '../../options/limits.ts';
import { sourceOptions } from '../../options/source.ts';
import { printJson } from '../../terminal/output.ts';
import { printVetReport } from '../../terminal/vet.ts';

const vet: Command = command({
  summary: 'Type-check a module, and render it with its defaults and sample values',
  description: 'The samples are values.yaml, values.NAME.yaml and the like, and the files in samples/.',
  args: { dir: { description: 'The module (default: this directory)', optional: true, completion: 'file' } },
  options: {
    values: sourceOptions.values,
    set: sourceOptions.set,
    'kube-version': { value: 'VERSION', description: 'Version of Kubernetes to check for (default: 1.34)' },
    ...formatOption,
    ...limitOptions,
  },
  examples: [
    ['Check the module in this directory', 'skeg mod vet'],
    ['Also try values from elsewhere', 'skeg mod vet ./web -f ../clusters/prod.yaml'],
  ],
  async run({ args, options, signal }) {
    const report = await vetModule({
      path: args.dir ?? '.',
      values: { files: options.values, sets: options.set },
      kubeVersion: options['kube-version'],
      limits: limitsFrom(options),
      signal,
    });
    if (options.output === 'json') printJson(report);
    else printVetReport(report);
    if (!report.ok) process.exitCode = 1;
  },
});

export default vet;
