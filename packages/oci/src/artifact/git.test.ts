import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { directoryWith, writeFiles } from '#support/files.ts';
import { uncommittedFiles } from './git.ts';

test("files that are new, edited or ignored only on this machine are not the commit's", async () => {
  const cwd = directoryWith({ 'web/same': '', 'web/ä/edited': '' });
  const [web, paths] = [join(cwd, 'web'), ['excluded', 'new', 'same', 'ä/edited']];
  expect(await uncommittedFiles(web, paths)).toEqual([]);

  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: join(cwd, 'none') };
  const identity = ['-c', 'user.name=Tests', '-c', 'user.email=tests@team.example'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Begin']]) {
    execFileSync('git', [...identity, ...args], { cwd, env, stdio: 'ignore' });
  }
  writeFiles(cwd, { '.git/info/exclude': 'excluded', 'web/excluded': '', 'web/new': '', 'web/ä/edited': 'more' });
  expect(await uncommittedFiles(web, paths)).toEqual(['excluded', 'new', 'ä/edited']);
});
