import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadTrace } from '../../src/engine/load-trace';
import { filesOf, memoryHost, noticesOf, readFiles } from '../support/events';
import { fixturePath, samplePath } from '../support/read';

const text = fs.readFileSync(fixturePath('cases/ftrace-crlf/input.txt'));
const perfData = fs.readFileSync(samplePath('perf-futex-6.12.perf.data.xz'));
const kallsyms = ['_text', 'schedule', 'vfs_read']
  .map((name, at) => `ffffffff8100${at}000 T ${name}\n`)
  .join('');
const latin1 = (bytes) => Buffer.from(bytes, 'latin1');

describe('of several files', () => {
  test('opens the binary recording, and names what it left', async () => {
    const trace = await readFiles({
      'script.txt': text,
      'notes.md': 'Tuesday',
      'perf.data.old': perfData,
      'perf.data': perfData,
    });
    expect(trace.format).toBe('perf.data');
    expect(noticesOf(trace, 'several-recordings')).toEqual([
      expect.stringMatching(/Opened perf.data, .*: perf.data.old, script.txt\./),
    ]);
    expect(noticesOf(trace, 'unused-files')).toEqual([expect.stringContaining('notes.md')]);
  });

  test('hands on a symbol file, wherever it stands', async () => {
    const trace = await readFiles({ kallsyms, text });
    expect(trace.symbolFiles.map(({ name }) => name)).toEqual(['kallsyms']);
    expect(trace.notices).toEqual([]);
  });

  test('opens the recording beside an archive that is damaged', async () => {
    const trace = await readFiles({ text, 'old.gz': latin1('\x1f\x8b\x08\0\0\0\0\0\0\0\xff\xff') });
    expect(noticesOf(trace, 'unused-files')).toEqual([
      expect.stringContaining('Cannot unpack old.gz'),
    ]);
  });

  test('names one if none is a trace', async () => {
    await expect(readFiles({ a: 'hello', b: '%PDF-1.7' })).rejects.toThrow(
      /None of the 2 files.* b seems to be a PDF/,
    );
  });
});

test.each([
  ['', /is empty/],
  [' \r\n', /is empty/],
  [kallsyms, /kernel symbols.*together with/],
  [latin1('\x7fELF\x02\x01'), /an ELF/],
  [latin1('\x89PNG\r\n'), /a PNG/],
  [latin1('\xd4\xc3\xb2\xa1\x02\0'), /pcap/],
  [latin1('\n\r\r\n\x1c\0\0\0'), /pcap/],
  [latin1('7z\xbc\xaf\x27\x1c'), /7z x/],
  ['PERFFILE', /first perf.data/],
  ['\ufeff{"traceEvents": []}', /Chrome trace/],
  ['[\r\n{"name": "a", "ph": "B"}]', /Chrome trace/],
  ['{"version": 1, "kind": "race"}', /scenario/],
  ['{"a": 1}', /be JSON/],
  ["\n Performance counter stats for 'ls':\n\n 1,024 cycles\n", /Counters view/],
  ['1024,,cycles,500000,100.00,,\n', /Counters view/],
  ['# Overhead  Command  Shared Object  Symbol\n 9.00%  ls  libc.so  [.] read\n', /perf report/],
  [' Percent |\tSource code & Disassembly of ls\n', /perf annotate/],
  ['execve("/bin/ls", ["ls"], 0x7ffd /* 9 vars */) = 0\nbrk(NULL) = 0x55d0\n', /strace/],
  ['     0.000 ( 4.210 ms): ferry/612 futex(uaddr: 0x55d0, val: 2) = 0\n', /of perf trace/],
  ['     0.012 ferry/612 sched:sched_switch(prev_comm: "ferry")\n', /of perf trace/],
  ['     0.000 read(fd: 3, count: 64) = 64\n', /of perf trace/],
  [' 0)   1.234 us    |  schedule();\n', /function_graph.*funcgraph-abstime/],
  ['T: 0 (  812) P:90 I:1000 C:  500 Min:  2 Act:  3 Avg:  3 Max:  41\n', /cyclictest/],
  ['# RTLA timerlat histogram\n', /rtla/],
  ['[    9.100000] sched_waking: comm=kiln pid=71\n', /scheduler events whose .* columns/],
  ['[    0.000000] Linux version 6.1; built 1\n', /kernel log in which no ftrace dump/],
  ['Dear diary;\nint x = 1; // step 2\nand so on\n', /text with no trace events/],
  [Buffer.from('\ufeff{"a": 1}\r\n', 'utf16le'), /be JSON/],
  ['Dear diary', /text with no trace events.*perfloupe opens/],
  ['\x01\0\x02', /binary data/],
])('names a file of another kind: %#', async (file, message) => {
  await expect(readFiles({ file })).rejects.toMatchObject({
    name: expect.stringMatching(/^(Input|SymbolsOnly)Error$/),
    message: expect.stringMatching(message),
  });
});

test.each([
  ['Offset is outside the bounds of the DataView', /text is damaged/],
  ['Array buffer allocation failed', /does not fit in memory/],
])('turns "%s" into a refusal', async (cause, message) => {
  const onProgress = () => {
    throw new RangeError(cause);
  };
  await expect(loadTrace(filesOf({ text }), { host: memoryHost, onProgress })).rejects.toThrow(
    message,
  );
});
