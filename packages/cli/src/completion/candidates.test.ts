import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import type { CatalogueEntry } from '../frame/catalogue.ts';
import { offerFor } from './candidates.ts';
import { wordsOf } from './words.ts';

const entry = (path: string, rest: Partial<CatalogueEntry> = {}): CatalogueEntry => ({
  ...{ path: path.split(' '), summary: path, args: {}, options: {}, examples: [] },
  ...rest,
});
const catalogue = [
  entry('apply', {
    args: { name: { description: '', completion: 'instance' }, source: { description: '', completion: 'file' } },
    options: {
      namespace: { description: '', short: 'n', value: 'NAME', completion: 'namespace' },
      output: { description: '', short: 'o', value: 'FORMAT', choices: ['text', 'json'] },
      yes: { description: '' },
    },
  }),
  entry('mod init'),
  entry('mod vendor crd'),
  entry('secret', { hidden: true }),
];

test.each([
  ['', 'apply mod'],
  ['help mod ', 'init vendor'],
  ['mod vendor ', 'crd'],
  ['nonsense ', ''],
  ['apply -', '--namespace --output --yes --help'],
  ['apply -o ', 'text json'],
  ['apply --output=', 'text json'],
  ['apply --yes ', 'instance'],
  ['-n ', 'namespace'],
  ['-n apply apply ', 'instance'],
  ['apply -nshop -o=json web ', 'file'],
  ['apply web - ', ''],
])('after "skeg %s" comes "%s"', (line, expected) => {
  const { candidates, more } = offerFor(catalogue, wordsOf(line));
  expect(more ?? candidates.map(([word]) => word).join(' ')).toBe(expected);
});

test.each(['-n shop', '-nshop', '-n=shop', '--namespace shop', '--namespace="shop"'])('%s is noticed', (flag) => {
  expect(offerFor(catalogue, wordsOf(`apply ${flag} `)).flags).toEqual({ namespace: ['shop'] });
});

test('words are read as a shell would, and nothing in them is run', () => {
  expect(wordsOf(` a\\ b 'c $X' "d \\"$X" '' ~/e $(f) "g`, { X: 'x' })).toEqual([
    'a b',
    'c $X',
    'd "x',
    '',
    `${homedir()}/e`,
    '$(f)',
    'g',
  ]);
});
