import { afterEach, expect, test, vi } from 'vitest';
import { type DiffEntry, diffMarkdown, diffText } from './diff.ts';

const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'web' };
const entries: DiffEntry[] = [
  {
    ref,
    action: 'replace',
    note: 'data is immutable',
    changes: [
      { path: 'data.debug', type: 'change', before: 'on', after: '***' },
      { path: 'data.file', type: 'change', lines: ['@@ -1,2 +1,2 @@', ' a', '-b', '+c'] },
      { path: 'spec', type: 'add', after: { ports: [{ port: 80 }], script: 'one\ntwo\n' } },
    ],
  },
  { ref, action: 'prune', changes: [] },
];
afterEach(() => void vi.unstubAllEnvs());

test('text has one heading for each object, and a sign on each changed line', () => {
  vi.stubEnv('FORCE_COLOR', '0');
  expect(diffText(entries)).toBe(`replace ConfigMap/shop/web (data is immutable)
- data.debug: "on"
+ data.debug: ***
  data.file:
@@ -1,2 +1,2 @@
    a
-   b
+   c
+ spec:
+   ports:
+     - port: 80
+   script: |
+     one
+     two

prune ConfigMap/shop/web
`);
});

test('removed lines are red and added ones green, but not in Markdown', () => {
  vi.stubEnv('FORCE_COLOR', '1');
  expect(diffText(entries)).toContain('\u001b[31m-   b\u001b[0m\n\u001b[32m+   c\u001b[0m');
  expect(diffMarkdown(entries)).not.toContain('\u001b');
});

test("an object's text stays text", () => {
  const changes = [{ path: 'data.a', type: 'change', lines: [' ````', '+\u001b[2Jx\r'] }] as const;
  expect(diffMarkdown([{ ref: { ...ref, name: '`<b>' }, action: 'update', note: '[a](b)\n# c', changes }])).toBe(
    [
      '#### update `` ConfigMap/shop/`<b> ``\n',
      '`[a](b)\\n# c`\n',
      '`````diff',
      '  data.a:',
      '    ````',
      '+   \\u001b[2Jx\\r',
      '`````\n',
    ].join('\n'),
  );
});
