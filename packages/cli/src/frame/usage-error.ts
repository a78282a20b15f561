import { SkegError } from '@skeg/core/errors';

/** The command line is wrong. */
export class UsageError extends SkegError<'usage'> {
  constructor(message: string, hint?: string) {
    super('usage', message, { hint });
  }
}
