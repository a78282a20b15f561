import { expect, test } from 'vitest';
import { podAt } from './pod-status.ts';

const container = (name: string, fate?: string, more = {}) => ({
  name,
  image: `registry.example/app:${fate ? `simulate-${fate}` : '1'}`,
  ...more,
});
const sidecar = container('proxy', undefined, { restartPolicy: 'Always' });

function summary(spec: object, elapsed = 0, annotations = {}): string {
  const metadata = { name: 'web', annotations };
  const { status } = podAt({ metadata, spec: { containers: [container('app')], ...spec } }, [], 0, elapsed);
  const states = [...status.initContainerStatuses, ...status.containerStatuses].map(
    ({ state, restartCount }) => `${(state.waiting ?? state.terminated)?.reason ?? 'running'}${restartCount || ''}`,
  );
  const ready = status.conditions.find(({ type }) => type === 'Ready').status === 'True';
  return `${status.phase} ${ready ? 'ready' : 'unready'}: ${states.join(', ')}`;
}

test.each([
  [{}, 'Running ready: running'],
  [{ containers: [container('app'), container('b', 'never-ready')] }, 'Running unready: running, running'],
  [{ containers: [container('app', 'crahs')] }, 'Pending unready: CreateContainerConfigError'],
  [{ containers: [container('app', 'hang')], restartPolicy: 'Never' }, 'Running ready: running'],
  [{ containers: [container('app', 'oom')], restartPolicy: 'Never' }, 'Failed unready: OOMKilled'],
  [{ initContainers: [container('init'), sidecar] }, 'Running ready: Completed, running, running'],
  [{ initContainers: [container('init', 'crash')] }, 'Pending unready: CrashLoopBackOff1, PodInitializing'],
  [{ initContainers: [container('init', 'crash')], restartPolicy: 'Never' }, 'Failed unready: Error, PodInitializing'],
  [{ initContainers: [sidecar], restartPolicy: 'Never' }, 'Succeeded unready: Completed, Completed'],
  [{ readinessGates: [{ conditionType: 'registry.example/gate' }] }, 'Running unready: running'],
])('%j is %s', (spec, expected) => {
  expect(summary(spec)).toBe(expected);
});

test('a fate waits for its delay, and restarts grow with time', () => {
  const annotations = { 'simulate.skeg.dev/fate': 'crash', 'simulate.skeg.dev/delay': '3' };
  expect([2999, 3000, 3250, 5000].map((elapsed) => summary({}, elapsed, annotations))).toEqual([
    'Running unready: running',
    'Running unready: CrashLoopBackOff1',
    'Running unready: CrashLoopBackOff2',
    'Running unready: CrashLoopBackOff4',
  ]);
});
