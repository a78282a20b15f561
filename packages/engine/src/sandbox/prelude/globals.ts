import { Buffer } from 'buffer/index.js';
import { process, requireBuiltin } from './builtins.ts';
import { forbidden } from './forbidden.ts';

declare const require: (specifier: string) => unknown;

const mostLogLines = 200;
const clock = forbidden('The clock', 'Pass the time as a value.');

/** What the module has written with `console`. */
export const logged: string[] = [];

/** Takes the clock and entropy out of the context, and adds the pure parts of Node's globals. */
export function prepareGlobals(): void {
  stopClock();
  Math.random = forbidden('Math.random()', 'Pass a value, or declare a generated secret.');
  // These reveal timing or the garbage collector's.
  for (const name of ['Atomics', 'FinalizationRegistry', 'SharedArrayBuffer', 'Temporal', 'WeakRef', 'WebAssembly']) {
    Reflect.deleteProperty(globalThis, name);
  }
  Error.stackTraceLimit = 30;

  const log = (...parts: unknown[]): void => {
    if (logged.length < mostLogLines) logged.push(parts.map(show).join(' '));
  };
  const timer = forbidden('A timer', 'A module does all its work at once, in its constructor.');
  Object.assign(globalThis, {
    global: globalThis,
    process,
    Buffer,
    TextEncoder,
    TextDecoder,
    console: { ...console, log, info: log, warn: log, error: log, debug: log },
    crypto: requireBuiltin('crypto'),
    performance: { now: clock },
    fetch: forbidden('The network', "Save what you need in the module's directory, or pass it as a value."),
    setTimeout: timer,
    setInterval: timer,
    setImmediate: timer,
  });
  // Few modules use these, so they load when first used.
  lazily('URL', () => require('core-js-pure/actual/url'));
  lazily('URLSearchParams', () => require('core-js-pure/actual/url-search-params'));
  lazily('structuredClone', () => require('core-js-pure/actual/structured-clone'));
  lazily('atob', () => require('core-js-pure/actual/atob'));
  lazily('btoa', () => require('core-js-pure/actual/btoa'));
}

function stopClock(): void {
  Date.now = clock;
  const stopped = new Proxy(Date, {
    apply: clock,
    construct: (target, args, newTarget) => (args.length === 0 ? clock() : Reflect.construct(target, args, newTarget)),
  });
  Date.prototype.constructor = stopped;
  globalThis.Date = stopped;

  // Formatting no date formats the present.
  const { prototype } = Intl.DateTimeFormat;
  const { formatToParts } = prototype;
  const call = Function.prototype.call.bind(formatToParts) as (self: unknown, date: unknown) => { value: string }[];
  const parts = (self: unknown, date: unknown) => (date === undefined ? clock() : call(self, date));
  Object.defineProperties(prototype, {
    formatToParts: {
      value(date: unknown) {
        return parts(this, date);
      },
    },
    format: {
      get() {
        return (date: unknown) =>
          parts(this, date)
            .map(({ value }) => value)
            .join('');
      },
    },
  });
}

function lazily(name: string, load: () => unknown): void {
  const settle = (value: unknown): unknown => {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    return value;
  };
  const get = (): unknown => {
    // The polyfill looks for a native one as it loads.
    settle(undefined);
    return settle(load());
  };
  Object.defineProperty(globalThis, name, { configurable: true, get, set: settle });
}

function show(value: unknown): string {
  try {
    return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

class TextEncoder {
  encode(text = ''): Uint8Array {
    return new Uint8Array(Buffer.from(text));
  }
}

class TextDecoder {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    return Buffer.from(bytes)
      .toString()
      .replace(/^\ufeff/, '');
  }
}
