import fs from 'node:fs';
import { expect, test } from 'vitest';
import { foldedLines } from '../../src/engine/stack-queries/exports';
import { StackView } from '../../src/engine/stack-queries/stack-view';
import { loadDemangler } from '../../src/symbols/demangle';
import { GivenFile } from '../../src/symbols/given-files';
import { readJitMap } from '../../src/symbols/jit-map';
import { readKallsyms } from '../../src/symbols/kallsyms';
import { lastAtMost } from '../../src/symbols/symbol-list';
import { unwind } from '../../src/symbols/unwind';
import { textOf } from '../formats/tracepoint/inspect';
import { analyseFiles, unpackFixture } from '../support/events';
import { fuzz } from '../support/fuzz';
import { fixturePath, memoryFile } from '../support/read';

const elf = (name) => new Uint8Array(fs.readFileSync(fixturePath(`elf/${name}`)));
const shop = Object.entries(await unpackFixture('recorded/shop-symbols/symbols.tar.xz'));
const shopFile = (part) => shop.find(([name]) => name.includes(part))[1];

function unwindWith(binary, copy) {
  const table = new GivenFile(memoryFile(binary), 'elf').read({ unwinds: true })?.unwind;
  const layout = { source: memoryFile(copy).source, registerMask: (1n << 33n) - 1n };
  unwind(layout, 0, (linked) => {
    const rules = table?.rules[table.ruleIndexes[lastAtMost(table.starts, linked)]];
    return rules && { linked, rules };
  });
}

test('a mutated ELF file gives names and unwind rules, or none', async () => {
  const samples = [
    ...['chain-arm64', 'two-i386.so', 'two-s390x.so'].map(elf),
    shopFile('nofp/shop'),
  ];
  expect(await fuzz(samples, (bytes) => unwindWith(bytes, elf('chain-arm64.copy')))).toEqual([]);
});

test('a mutated copy of a stack ends its walk', async () => {
  expect(
    await fuzz([elf('chain-arm64.copy')], (copy) => unwindWith(elf('chain-arm64'), copy)),
  ).toEqual([]);
});

test('a mutated kallsyms, JIT map or mangled name is read as far as it can be', async () => {
  const demangle = await loadDemangler();
  const kallsyms = new TextDecoder().decode(shopFile('kallsyms').subarray(-4000));
  expect(await fuzz([kallsyms], readKallsyms)).toEqual([]);
  expect(await fuzz(['7f00 20 JS:*total cart.js:3\n7f10 40 stub\n'], readJitMap)).toEqual([]);
  expect(
    await fuzz(['_ZN4shop6ParserISsE8tokenizeEPKcS3_', '_RNvNtCs1234_4shop4cart5total'], demangle),
  ).toEqual([]);
});

test('mutated profiles in text open or are refused', async () => {
  const script = (await textOf('profile-fp/script-ns.txt.xz')).slice(0, 5000);
  const samples = [
    'main;work;read_[k] 12\nmain;idle 3\n',
    script,
    script.replace(/ \d+\.\d+:/g, ''),
  ];
  const open = async (text) => [
    ...foldedLines(new StackView(await analyseFiles({ text }), {}, {})),
  ];
  expect(await fuzz(samples, open)).toEqual([]);
});
