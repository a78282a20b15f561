import { gzipSync } from 'fflate/browser';
import { byPath, checkDistinct, type FileInput, safePath } from './paths.ts';
import { blockSize, fileHeader, padding } from './tar.ts';

/**
 * A tar.gz that depends only on the files' names, content and executable bits.
 * Node's zlib is not used, since its output differs between versions and processors.
 */
export function packArchive(files: readonly FileInput[]): Buffer {
  const sorted = files.map((file) => ({ ...file, path: safePath(file.path) })).sort(byPath);
  checkDistinct(sorted.map(({ path }) => path));
  const parts = sorted.flatMap(({ path, data, executable }) => {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    return [fileHeader(path, bytes.length, executable), bytes, padding(bytes.length)];
  });
  const packed = gzipSync(Buffer.concat([...parts, Buffer.alloc(2 * blockSize)]), { level: 6, mtime: 0 });
  return Buffer.from(packed.buffer, packed.byteOffset, packed.length);
}
