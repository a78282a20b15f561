import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** A chunk has at most 64 KiB, so this is every 4 MiB or sooner. */
const chunksPerCollection = 64;

/**
 * Returns a function to call for each chunk that is streamed. Left alone, V8 lets some 70 MB of spent chunks pile up
 * before it frees them. A minor collection is enough to free them.
 */
export function spentBufferCollector(): () => void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('globalThis.gc') as ((options: { type: 'minor' }) => void) | undefined;
  let chunks = 0;
  return () => {
    if (++chunks % chunksPerCollection === 0) collect?.({ type: 'minor' });
  };
}
