/** The bytes before each message that give its length. */
export const headerSize = 4;

/** A message as it goes down a pipe. */
export function frame(message: string | Uint8Array): Buffer {
  const body = typeof message === 'string' ? Buffer.from(message) : message;
  const header = Buffer.alloc(headerSize);
  header.writeUInt32BE(body.length);
  return Buffer.concat([header, body]);
}

/** How the child process says that it stopped a render itself. */
export const exitCodes = { time: 3, size: 4 } as const;
