import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

/** A request as the API server received it. */
export interface AuditedRequest {
  verb: string;
  uri: string;
  resource?: string | undefined;
  namespace?: string | undefined;
  name?: string | undefined;
  dryRun: boolean;
}

/** One user's part of a local cluster's audit log. */
export interface Audit {
  /** Every request since the last reset. */
  requests(): AuditedRequest[];
  /** Those that ask for a change: neither reads, nor dry runs, nor questions about access. */
  writes(): AuditedRequest[];
  reset(): void;
}

interface AuditEvent {
  verb: string;
  requestURI: string;
  user: { username: string };
  objectRef?: { resource?: string; namespace?: string; name?: string };
}

const reads = ['get', 'list', 'watch'];

/** Starts to count a user's requests. */
export function auditOf(log: string, user: string): Audit {
  let offset = statSync(log).size;
  const requests = (): AuditedRequest[] =>
    linesFrom(log, offset)
      .filter((line) => line.startsWith('{"kind"') && line.includes(`"user":{"username":${JSON.stringify(user)}`))
      .map((line) => {
        const { verb, requestURI: uri, objectRef: { resource, namespace, name } = {} } = JSON.parse(line) as AuditEvent;
        return { verb, uri, resource, namespace, name, dryRun: /[?&]dryRun=All/.test(uri) };
      });
  return {
    requests,
    writes: () =>
      requests().filter((one) => !reads.includes(one.verb) && !one.dryRun && !one.resource?.endsWith('reviews')),
    reset() {
      offset = statSync(log).size;
    },
  };
}

/** The last line is left out unless it is whole. */
function linesFrom(file: string, offset: number): string[] {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(fstatSync(descriptor).size - offset);
    readSync(descriptor, buffer, 0, buffer.length, offset);
    return buffer.toString().split('\n').slice(0, -1);
  } finally {
    closeSync(descriptor);
  }
}
