import { toYamlStream } from '@skeg/engine/documents';
import { maskedObjects, withVersionedNames } from '@skeg/engine/render';
import { type Command, command } from '../frame/command.ts';
import { limitOptions } from '../options/limits.ts';
import { renderSource, sourceArguments, sourceOptions } from '../options/source.ts';
import { log, print, printJson, warn } from '../terminal/output.ts';

const build: Command = command({
  summary: 'Print the objects of a source',
  description:
    'Needs no cluster and reads no kubeconfig, so the same inputs give the same bytes.\n' +
    'Secrets are masked on a terminal. In a pipe or a file they are whole, so that the output can be applied.',
  args: sourceArguments,
  options: {
    namespace: { short: 'n', value: 'NAME', default: 'default', description: 'Namespace of the instance' },
    ...sourceOptions,
    output: {
      short: 'o',
      value: 'FORMAT',
      choices: ['yaml', 'json', 'cue'],
      default: 'yaml',
      description: 'Output format',
    },
    'kube-version': { value: 'VERSION', description: 'Version of Kubernetes to render for (default: 1.34)' },
    'mask-secrets': { description: 'Mask secrets even when the output is not a terminal' },
    ...limitOptions,
  },
  examples: [
    ['Render a module with its defaults', 'skeg build web ./web'],
    ['Layer values: the file, then the flag', 'skeg build web ./web -n shop -f prod.yaml --set image.tag=1.10'],
    ['Read plain manifests from a pipe', 'cat app.yaml | skeg build app - -o json'],
  ],
  async run({ args, options, signal }) {
    const { namespace, 'kube-version': kubeVersion } = options;
    const rendering = await renderSource({ args, options, namespace, kubeVersion, signal });
    if (rendering.objects.length === 0) warn('the source has no objects.');
    const masked = options['mask-secrets'] || process.stdout.isTTY;
    const whole = withVersionedNames(rendering.objects, namespace);
    const objects = masked ? maskedObjects({ ...rendering, objects: whole }) : whole;

    const list = { apiVersion: 'v1', kind: 'List', items: objects };
    if (options.output === 'json') printJson(list);
    else if (options.output === 'cue') print((await import('@skeg/engine/cue')).toCue(list));
    else print(toYamlStream(objects));
    if (process.stdout.isTTY && JSON.stringify(objects) !== JSON.stringify(whole)) {
      log('Secrets are masked on a terminal. Redirect the output to get them whole.');
    }
  },
});

export default build;
