/** Names the files that people bring by mistake, and says what to bring instead. */
import { formatBytes } from '../base/units';
import type { InputFile } from '../trace/byte-source';
import { hasMagic } from './magic';
import { MAX_PREAMBLE_BYTES } from './text/dialects';
import { UNTIMED_GRAPH } from './text/graph-heading';
import { isBinary } from './text/probe';
import { peekAsUtf8 } from './text/utf16';

const SAMPLE_BYTES = 1 << 15;
const LINE_CHARS = 400;

const WHAT_OPENS =
  'perfloupe opens perf.data, trace.dat, LTTng folders, Perfetto traces, folded stacks, and the text of ftrace, trace-cmd, perf script and babeltrace.';
const RECORD = 'Record a trace with: perf sched record -- sleep 5';
const OPEN_SOURCE = 'Open the perf.data that it was made from.';
const unpackWith = (command: string) => `Unpack it first: ${command}`;

type Kind = readonly [what: string, cure?: string];

const BY_MAGIC: [magics: string[], ...Kind][] = [
  [['\x89PNG'], 'a PNG image'],
  [['\xff\xd8\xff'], 'a JPEG image'],
  [['GIF87a', 'GIF89a'], 'a GIF image'],
  [['%PDF-'], 'a PDF document'],
  [['SQLite format 3'], 'an SQLite database'],
  [
    ['\xd4\xc3\xb2\xa1', '\xa1\xb2\xc3\xd4', '\x4d\x3c\xb2\xa1', '\xa1\xb2\x3c\x4d', '\n\r\r\n'],
    'a packet capture (pcap)',
    'Wireshark opens those.',
  ],
  [['\x5d\0\0'], 'compressed with lzma', unpackWith('unlzma FILE')],
  [['\x89LZO'], 'compressed with lzop', unpackWith('lzop -d FILE')],
  [['7z\xbc\xaf\x27\x1c'], 'a 7z archive', unpackWith('7z x FILE')],
  [['Rar!\x1a\x07'], 'a RAR archive', unpackWith('unrar x FILE')],
  [['PK\x05\x06'], 'an empty zip archive'],
  [
    ['\xc1\x1f\xfc\xc1', '\xc1\xfc\x1f\xc1'],
    'one stream of a CTF trace',
    'Open the whole folder, with its metadata file.',
  ],
  [['SIMPLEPERF'], 'a simpleperf report', OPEN_SOURCE],
];

const BY_TEXT: [RegExp, ...Kind][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the real file with: git lfs pull'],
  [
    /Performance counter stats for|^([\d.]+|<not (counted|supported)>)[,;]\w*[,;][a-z][^,;\n]*[,;]\d+[,;][\d.]+|"counter-value"/m,
    'the output of perf stat',
    'Paste it into the Counters view.',
  ],
  [/Percent\s*\|\s*Source code/, 'the output of perf annotate', OPEN_SOURCE],
  [/^# (Overhead|Children) |^# Samples: .* of events? /m, 'the output of perf report', OPEN_SOURCE],
  [/Task +\| +Runtime ms|wait time +sch delay/, 'a summary from perf sched', OPEN_SOURCE],
  [
    /^ *\d+\.\d{3} (\( *[\d.]* *(ms)?\): )?(.{1,24}\/\d+ +)?(\w+:)?\w+\(/m,
    'the output of perf trace',
    'It does not say on which CPU anything ran. Record the same calls with: perf trace record -e "sched:*" COMMAND',
  ],
  [UNTIMED_GRAPH.pattern, UNTIMED_GRAPH.what, UNTIMED_GRAPH.cure],
  [
    /^T: ?\d+ \( *\d+\) .*Max:/m,
    'a summary from cyclictest',
    'It holds no events. Run it under trace-cmd record -e sched, with --breaktrace and --tracemark.',
  ],
  [
    /^ *(Timer Latency|Operating System Noise) *$|^# RTLA (timerlat|osnoise) histogram/m,
    'a summary from rtla',
    'It holds no events. Open the file that its --trace option saves.',
  ],
  [
    /"traceEvents"|^\s*\[\s*\{[^]*"ph" *:/,
    'a Chrome trace in JSON, with no ftrace text in it ("systemTraceEvents")',
    'If it was made from a Perfetto trace or from ftrace text, open that.',
  ],
  [
    /^\s*\{(?=[^]*"version" *:)[^]*"kind" *:/,
    'a perfloupe scenario',
    'Run it with: perfloupe run FILE',
  ],
  [/^\s*(\{\s*["}]|\[\s*[[{"\]])/, 'JSON'],
  [/<svg[\s>]/, 'an SVG picture, such as a flame graph'],
  [/<!doctype html|<html[\s>]/i, 'a web page in which no trace was found'],
  [
    /\bsched_(switch|waking|wakeup): +(prev_comm=|comm=|\S+:\d+ \[|\{)|name = sched_/,
    'scheduler events whose task, CPU or time columns are missing, wrapped or in an unknown layout',
    'Print them with the default options, or with "perf script -F comm,tid,cpu,time,event,trace", or open the binary recording.',
  ],
  [
    /^(<\d+>)?\[ *\d+\.\d{6}\]|\d:\d\d \S+ kernel: /m,
    'a kernel log in which no ftrace dump was found',
    'With tracing on, "echo z > /proc/sysrq-trigger" or ftrace_dump_on_oops prints one.',
  ],
  [
    /^(\[pid +\d+\] |\d+ +)?([\d:.]+ )?\w+\(.*\) += (-?\d|\?)/m,
    'the output of strace',
    `It holds no scheduler events. ${RECORD}`,
  ],
];

function sentence(name: string, [what, cure = WHAT_OPENS]: Kind): string {
  return `${name} seems to be ${what}. ${cure}`;
}

function describe({ name, source }: InputFile): { message: string; isNamed: boolean } {
  const head = source.read(0, SAMPLE_BYTES);
  const named = (message: string) => ({ message, isNamed: true });
  const [, ...binary] =
    BY_MAGIC.find(([magics]) => magics.some((magic) => hasMagic(head, magic))) ?? [];
  if (binary.length > 0) return named(sentence(name, binary as Kind));
  const utf8 = peekAsUtf8(head, source).read(0, SAMPLE_BYTES);
  const text = new TextDecoder().decode(utf8);
  if (text.trim() === '' && source.size === head.length) {
    return { message: `${name} is empty. ${RECORD}`, isNamed: false };
  }
  // Short lines keep the patterns' backtracking small.
  const lines = text.split(/\r?\n/).map((line) => line.slice(0, LINE_CHARS));
  const sample = lines.join('\n');
  const isText = !isBinary(utf8);
  const [, ...kind] = (isText && BY_TEXT.find(([pattern]) => pattern.test(sample))) || [];
  const limit =
    isText && source.size > MAX_PREAMBLE_BYTES
      ? ` Events were looked for in its first ${formatBytes(MAX_PREAMBLE_BYTES)} only.`
      : '';
  if (kind.length > 0) return named(sentence(name, kind as Kind) + limit);
  const what = isText
    ? 'text with no trace events in a known layout'
    : 'binary data of an unknown kind';
  return { message: sentence(name, [what]) + limit, isNamed: false };
}

const MAX_EXAMINED = 100;

/** Why none of these files opens. Of several, one that can be named speaks for them. */
export function describeForeign(files: readonly InputFile[]): string {
  const described = files.slice(0, MAX_EXAMINED).map(describe);
  const { message } = described.find(({ isNamed }) => isNamed) ?? described[0];
  return files.length === 1 ? message : `None of the ${files.length} files is a trace. ${message}`;
}
