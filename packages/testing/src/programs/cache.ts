import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The directory in which Skeg keeps what it can fetch or make again. */
export function cacheDirectory(env: NodeJS.ProcessEnv = process.env): string {
  if (env.SKEG_CACHE_DIR) return resolve(env.SKEG_CACHE_DIR);
  const windows = process.platform === 'win32' ? env.LOCALAPPDATA : undefined;
  return resolve(env.XDG_CACHE_HOME || windows || join(homedir(), '.cache'), 'skeg');
}
