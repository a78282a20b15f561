import { afterEach, expect, test, vi } from 'vitest';
import { warn } from './output.ts';
import { startProgress } from './progress.ts';

const { isTTY, columns } = process.stderr;
afterEach(() => {
  Object.assign(process.stderr, { isTTY, columns });
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** What a terminal would show of stderr: it knows only how to go up and erase from there. */
function screen(terminal: boolean): () => string[] {
  const lines: string[] = [];
  vi.useFakeTimers({ now: 0 });
  vi.stubEnv('FORCE_COLOR', '0').stubEnv('TERM', 'xterm');
  Object.assign(process.stderr, { isTTY: terminal, columns: 50 });
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => {
    const [, up = 0, rest = ''] = /^(?:.\[(\d+)A\r.\[J)?(.*)$/s.exec(String(text)) ?? [];
    lines.length -= Number(up);
    lines.push(...rest.split('\n').slice(0, -1));
    return true;
  });
  return () => lines;
}

const event = (name: string, state: 'progressing' | 'ready', message: string) =>
  ({ type: 'readiness', ref: { apiVersion: 'batch/v1', kind: 'Job', name }, state, message }) as const;

test('off a terminal, each change is a plain line', () => {
  const lines = screen(false);
  const progress = startProgress();
  progress.activity('applying 1/2');
  progress.wait(event('a', 'progressing', '0/1'));
  progress.wait({ type: 'log', ref: event('a', 'ready', '').ref, pod: 'a-1', container: 'app', line: 'hello' });
  progress.wait(event('a', 'ready', 'completed'));
  vi.advanceTimersByTime(1000);
  progress.stop();
  expect(lines()).toEqual(['waiting   Job/a: 0/1', 'a-1/app | hello', 'ready     Job/a: completed']);
});

test('on a terminal, what waits is redrawn below all that stays, and leaves no trace', () => {
  const lines = screen(true);
  const progress = startProgress();
  progress.wait(event('a', 'progressing', '0/1'));
  progress.wait(event('b', 'progressing', 'x'.repeat(80)));
  vi.advanceTimersByTime(1000);
  warn('from elsewhere');
  progress.wait(event('a', 'ready', 'completed'));
  vi.advanceTimersByTime(1000);
  const lasting = ['warning: from elsewhere', 'ready     Job/a: completed'];
  expect(lines()).toEqual([...lasting, `⠋ 2s      Job/b: ${'x'.repeat(31)}…`]);
  progress.stop();
  vi.advanceTimersByTime(1000);
  expect(lines()).toEqual(lasting);
});
