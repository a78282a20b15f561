import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';

/** A file that is appended to and sometimes cut back. Windows cannot cut a file that was opened for appending. */
export class GrowingFile {
  readonly handle: FileHandle;
  size: number;

  private constructor(handle: FileHandle, size: number) {
    this.handle = handle;
    this.size = size;
  }

  /** Opens the file, creating it if it is missing. */
  static async open(path: string): Promise<GrowingFile> {
    const handle = await open(path, constants.O_RDWR | constants.O_CREAT);
    return new GrowingFile(handle, (await handle.stat()).size);
  }

  async append(data: Uint8Array): Promise<void> {
    for (let done = 0; done < data.length; ) {
      const { bytesWritten } = await this.handle.write(data, done, data.length - done, this.size);
      done += bytesWritten;
      this.size += bytesWritten;
    }
  }

  async truncate(size: number): Promise<void> {
    await this.handle.truncate(size);
    this.size = size;
  }
}
