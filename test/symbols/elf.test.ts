import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withoutTemplateArguments } from '../../src/base/frame-names';
import { loadDemangler } from '../../src/symbols/demangle';
import { GivenFile } from '../../src/symbols/given-files';
import { readJitMap } from '../../src/symbols/jit-map';
import { lastAtMost, symbolAt } from '../../src/symbols/symbol-list';
import { unwind } from '../../src/symbols/unwind';
import { fixturePath, memoryFile } from '../support/read';

const bytesOf = (name) => fs.readFileSync(fixturePath(`elf/${name}`));
const contentsOf = (bytes) => new GivenFile(memoryFile(bytes), 'elf').read({ unwinds: true });

test.each(['x86-64.so', 'x86-64.debug', 'i386.so', 's390x.so', 's390.so'])(
  'two-%s has the build id of readelf and the functions of nm',
  (name) => {
    const [idLine, ...lines] = String(bytesOf(`two-${name.split('.')[0]}.txt`))
      .trim()
      .split('\n');
    const { buildId, symbols } = contentsOf(bytesOf(`two-${name}`));
    expect(`Build ID: ${buildId}`).toBe(idLine);
    expect(lines).toHaveLength(2);
    for (const [address, size, , symbol] of lines.map((line) => line.split(' '))) {
      const [start, bytes] = [parseInt(address, 16), parseInt(size, 16)];
      expect(symbolAt(symbols, start + bytes - 1)).toEqual({ name: symbol, offset: bytes - 1 });
      expect(symbolAt(symbols, start + bytes)).toBeUndefined();
    }
  },
);

test('a file that is cut short gives no names', () => {
  expect(contentsOf(bytesOf('two-x86-64.so').subarray(0, 900))).toBeUndefined();
});

function unwoundArm64(copy) {
  const { symbols, unwind: table } = contentsOf(bytesOf('chain-arm64'));
  const layout = { source: memoryFile(copy).source, registerMask: (1n << 33n) - 1n };
  const { frames, isCut } = unwind(layout, 0, (linked) => ({
    linked,
    rules: table.rules[table.ruleIndexes[lastAtMost(table.starts, linked)]],
  }));
  return { isCut, names: frames.map(({ address }) => symbolAt(symbols, address - 1).name) };
}

test('an arm64 stack with signed return addresses and alloca unwinds to the calls in chain.c', () => {
  expect(unwoundArm64(bytesOf('chain-arm64.copy'))).toEqual({
    names: ['leaf', 'recurse', 'recurse', 'recurse', 'with_alloca', '_start'],
    isCut: false,
  });
});

test('a stack whose copy ends too soon is marked as cut', () => {
  const copy = bytesOf('chain-arm64.copy');
  copy.writeUInt32LE(64, copy.length - 8);
  expect(unwoundArm64(copy)).toEqual({ names: ['leaf', 'recurse', 'recurse'], isCut: true });
});

test.each([
  ['_ZN4shop6ParserIiE8tokenizeEPKc', 'shop::Parser<int>::tokenize'],
  ['_Z3maxIiET_S0_S0_', 'max<int>'],
  ['_ZNK4shop4CartclEv', 'shop::Cart::operator()'],
  ['_ZN4core3fmt5write17h0123456789abcdefE', 'core::fmt::write'],
  ['_RNvNtCs1234_4shop4cart5total', 'shop::cart::total'],
  ['_ZN4shop5totalEv@plt', 'shop::total@plt'],
  ['_Zbroken', '_Zbroken'],
])('%s is %s', async (mangled, name) => {
  expect((await loadDemangler())(mangled)).toBe(name);
});

test('in a JIT map, the last line for an address wins, and names keep their spaces', () => {
  const { symbols } = readJitMap(
    '1000 20 old\r\n0x1040 0x10 JS:*total cart.js:3\r\n1008 10 new\r\n',
  );
  expect([0x1000, 0x1008, 0x104f].map((address) => symbolAt(symbols, address)?.name)).toEqual([
    undefined,
    'new',
    'JS:*total cart.js:3',
  ]);
});

test.each([
  ['shop::Parser<std::map<int, char> >::next', 'shop::Parser<…>::next'],
  ['Stream<char>::operator<<', 'Stream<…>::operator<<'],
  ['<Vec<T> as Drop>::drop', '<Vec<…> as Drop>::drop'],
  ['JS:*a < b', 'JS:*a < b'],
])('%s is shortened to %s', (name, short) => {
  expect(withoutTemplateArguments(name)).toBe(short);
});
