import { expect, it } from 'vitest';
import { formatOp, parseScript } from '../../../src/models/threads/script-text';

const OPS = [
  { op: 'findnew', pid: 1, tid: 5 },
  { op: 'find', pid: -1, tid: -1 },
  { op: 'remove', tid: 5 },
];

it.each([
  OPS.map(formatOp).join('\n'),
  'findnew 1 5; find -1; remove 1/5',
  '\uFEFF# a title\r\n\r\nFINDNEW\t1/5 // why\r\n  Find −1\r\nremove\u00a05\r\n',
  'findnew(1, 5);\rfind(-1);\rremove(5);',
  '$ findnew tid=5 pid=1\n> find tid -1\nremove tid: 5',
  'findnew pid 1 5\nfind -1/-1\nremove 5',
])('reads %j', (text) => {
  expect(parseScript(text)).toEqual(OPS);
});

it.each([
  ['find 1\nfnid 2', /^Line 2: "fnid" is not an operation/],
  ['put', /put needs a tid/],
  ['find pid=4', /find needs a tid/],
  ['find 1.5', /"1.5" is not a pid or tid/],
  ['find 2147483648', /is not a pid or tid/],
  ['find 1,234', /could be one number or two/],
  ['find 1 2 3', /more than a pid and a tid/],
  ['find tid=1 tid=2', /tid is given twice/],
])('refuses %j', (text, message) => {
  expect(() => parseScript(text)).toThrow(message);
});

it('refuses more ops than a scenario may hold', () => {
  expect(() => parseScript('put 1\n'.repeat(100_001))).toThrow(/at most 100,000 ops/);
});
