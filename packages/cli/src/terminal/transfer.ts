import { formatSize, type TransferEvent } from '@skeg/oci';
import { log, paint } from './output.ts';

/** Prints a line for each blob, and how far a slow one has come. */
export function transferPrinter(verb = 'uploaded'): (event: TransferEvent) => void {
  const interval = process.stderr.isTTY ? 200 : 10_000;
  const clearLine = process.stderr.isTTY ? '\r\u001b[K' : '';
  let shown = Date.now();
  return ({ type, descriptor, bytes }) => {
    if (type === 'progress' && Date.now() - shown < interval) return;
    shown = Date.now();
    const blob = descriptor.digest.slice(0, 19);
    const size = formatSize(descriptor.size);
    process.stderr.write(clearLine);
    if (type === 'done') log(`${blob} ${verb} (${size})`);
    else if (type === 'skipped') log(paint('dim', `${blob} already there (${size})`));
    else if (type === 'progress')
      process.stderr.write(`${blob} ${formatSize(bytes)} of ${size}${clearLine ? '\r' : '\n'}`);
    else if (bytes > 0) log(`${blob} resumes at ${formatSize(bytes)} of ${size}`);
  };
}
