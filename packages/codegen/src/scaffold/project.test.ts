import { expect, test, vi } from 'vitest';
import { run } from '#support/cli.ts';
import { directoryWith } from '#support/files.ts';
import { projectFiles } from './project.ts';

// Only the built CLI has the libraries to pack.
vi.mock('./libraries.ts', async (original) => ({
  ...(await original()),
  ownVersion: () => '1.0.0',
  packLibraries: () => [{ name: '@skeg/core', path: '.skeg/skeg-core.tgz', data: '' }],
}));

test('git keeps the packed libraries in a repository that ignores tarballs', async () => {
  const files = Object.fromEntries(projectFiles({ name: 'web' }).map(({ path, data }) => [`web/${path}`, data]));
  const cwd = directoryWith({ '.gitignore': '*.tgz\n', ...files });
  await run('git', ['init'], { cwd });
  const { stdout } = await run('git', ['ls-files', '--others', '--exclude-standard'], { cwd });

  expect(stdout).toContain('web/.skeg/skeg-core.tgz');
});
