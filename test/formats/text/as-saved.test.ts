import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MAX_LINE_BYTES } from '../../../src/formats/text/lines';
import { readContent } from '../../support/read';
import { caseText, everything, fieldsOf, ftraceLine, noticeOf, perfLine, SWITCH } from './support';

const eachLine = (change) => (text) => text.replace(/^.+$/gm, change);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

const SAMPLES = [
  'ftrace-tgid-column',
  'ftrace-lost-events',
  'report-short-form',
  'perf-header-and-exited-thread',
  'babeltrace-epoch-nanoseconds',
];

describe.each(SAMPLES)('%s as people save it', (name) => {
  const clean = caseText(name);

  test.each(
    Object.entries({
      CRLF: (text) => text.replaceAll('\n', '\r\n'),
      CR: (text) => text.replaceAll('\n', '\r'),
      'UTF-8 BOM': (text) => `\ufeff${text}`,
      'UTF-16LE': (text) => utf16(text.replaceAll('\n', '\r\n')),
      'UTF-16BE': (text) => utf16(text).swap16(),
      'blank lines': (text) => `\n\n${text.replaceAll('\n', '\n \n')}`,
      'no last line end': (text) => text.trimEnd(),
      trimmed: eachLine((line) => line.trim()),
      indented: eachLine((line) => `\t    ${line}  `),
      'blanks collapsed': (text) => text.replace(/ +/g, ' '),
      'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
      'quoted in mail': eachLine((line) => `> >> ${line}`),
      coloured: (text) => text.replace(/sched_|pid|\d{3}/g, '\x1b[01;31m\x1b[K$&\x1b[m'),
      'decimal commas': (text) => text.replace(/(\d)\.(\d{6})/g, '$1,$2'),
      'escaped line ends': (text) => text.replaceAll('\n', '\\n\\\n'),
    }),
  )('%s', async (_, change) => {
    const expected = await readContent(clean);
    const trace = await readContent(change(clean), { chunkBytes: 61 });
    expect(everything(trace)).toEqual(everything(expected));
    const { format, lost, facts } = expected;
    expect(trace).toMatchObject({ format, lost, facts, notices: [] });
  });

  test('prompts and titles are counted, and change nothing else', async () => {
    const trace = await readContent(`Run 3, 12:30:\r\n$ cat trace\r\n${clean}root@demo:~# `);
    expect(everything(trace)).toEqual(everything(await readContent(clean)));
    const message =
      '3 lines were not understood and left out. The first is line 1: "Run 3, 12:30:".';
    expect(trace.notices).toEqual([{ kind: 'skipped-lines', message }]);
  });

  test('a cut anywhere in the last line loses that line and says so', async () => {
    const whole = everything(await readContent(clean));
    const { length } = clean.trimEnd();
    const start = clean.trimEnd().lastIndexOf('\n') + 1;
    for (let end = start + 1; end < length; end += end < length - 20 ? 5 : 1) {
      if (clean.slice(start, end).trim() === '') continue;
      const trace = await readContent(clean.slice(0, end));
      expect(everything(trace)).toEqual(whole.slice(0, -1));
      expect(noticeOf(trace, 'truncated')).toContain('ends in the middle of a line');
    }
  });
});

describe('lines that cannot be read', () => {
  const good = ftraceLine(`sched_switch: ${SWITCH}`);

  test('a switch in an unknown form is counted, not guessed', async () => {
    const trace = await readContent(
      good + ftraceLine('sched_switch: from kiln\x07 to loom') + good,
    );
    expect(trace.events.count).toBe(2);
    expect(noticeOf(trace, 'skipped-lines')).toBe(
      '1 line was not understood and left out. It is line 2: ' +
        '"kiln-71 [002] d..2. 81.000250: sched_switch: from kiln\ufffd to loom".',
    );
  });

  test.each([1000, 1 << 22])(
    'a line over the limit is passed over (chunks of %i)',
    async (size) => {
      const long = `${'x'.repeat(3 * MAX_LINE_BYTES)}\r\n`;
      const trace = await readContent(`${good}${long}${good}junk\n`, { chunkBytes: size });
      expect(trace.events.count).toBe(2);
      expect(fieldsOf(trace, 1)).toMatchObject({ next_comm: 'loom' });
      expect(noticeOf(trace, 'skipped-lines')).toMatch(/^2 lines .* line 2: longer than 256 KiB/);
    },
  );

  test('events are found after a long log', async () => {
    const trace = await readContent('make: nothing to be done\n'.repeat(5000) + good);
    expect(trace.events.count).toBe(1);
    expect(noticeOf(trace, 'skipped-lines')).toMatch(/^5,000 lines/);
  });

  test('perf text without event names is refused with the cure', async () => {
    await expect(readContent(perfLine(SWITCH))).rejects.toThrow(/-F comm,tid,cpu,time,event,trace/);
  });

  test('function_graph without times is refused with the cure', async () => {
    const text = '# tracer: function_graph\n#\n 0)   1.234 us    |  schedule();\n';
    await expect(readContent(text)).rejects.toThrow(/function_graph.*funcgraph-abstime/);
  });

  test.each([
    ['# tracer: nop\n#\n', 'ftrace text'],
    ['cpus=4\n', 'trace-cmd report'],
  ])('the header %j alone is an empty trace', async (text, format) => {
    expect(await readContent(text)).toMatchObject({ format, events: { count: 0 } });
  });
});

describe('Android', () => {
  const text = caseText('ftrace-tgid-column');
  const plain = async () => everything(await readContent(text));
  const viewer =
    `<script>${'minified();'.repeat(50_000)}\n` +
    `find('<script class="trace-data">'); skip("var linuxPerfData = ");\n` +
    `${ftraceLine('an_example: in a comment')}</script>\n`;
  const page = (body) => `<!DOCTYPE html>\n<html>\n${viewer}${body}</html>\n`;
  const block = (data) =>
    `  <script class="trace-data" type="application/text">\n${data}  </script>\n`;

  test('a systrace page gives its ftrace block, and counts the others', async () => {
    const html = page(block('PROCESS DUMP\n') + block(text) + block('{"traceEvents": []}'));
    const trace = await readContent(html, { chunkBytes: 100 });
    expect(trace.format).toBe('systrace HTML');
    expect(everything(trace)).toEqual(await plain());
    expect(trace.notices).toMatchObject([{ message: expect.stringContaining('2 data blocks') }]);
  });

  test.each([
    ['on a line of its own', `${text.replaceAll('\n', '\\n\\\n')}\\n";\n`],
    ['after the last event', `${text.trimEnd().replaceAll('\n', '\\n\\\n')}\\n";\n`],
  ])('an old page holds the text in a string that ends %s', async (_, string) => {
    const trace = await readContent(
      page(`<script>\n  var linuxPerfData = "\\\n${string}</script>\n`),
    );
    expect(everything(trace)).toEqual(await plain());
    expect(trace.notices).toEqual([]);
  });

  test('a page with no ftrace block is refused', async () => {
    await expect(readContent(page(block('{}\n')))).rejects.toThrow(/no ftrace events/);
  });

  const status = Buffer.from('capturing trace... done\nTRACE:\n');
  const packed = Buffer.concat([status, zlib.deflateSync(text, { level: 0 })]);
  const throughTerminal = Buffer.from(packed.toString('latin1').replaceAll('\n', '\r\n'), 'latin1');

  test.each([
    ['plain', Buffer.concat([status, Buffer.from(text)])],
    ['compressed', Buffer.concat([status, zlib.deflateSync(text)])],
    ['compressed, through an old adb shell', throughTerminal],
  ])('atrace output, %s', async (_, bytes) => {
    const trace = await readContent(bytes);
    expect(trace).toMatchObject({ format: 'atrace text', notices: [] });
    expect(everything(trace)).toEqual(await plain());
  });

  test('what follows a zlib stream is left out, with a notice', async () => {
    const trace = await readContent(Buffer.concat([packed, Buffer.alloc(20_480, 'U')]));
    expect(everything(trace)).toEqual(await plain());
    expect(noticeOf(trace, 'skipped-blocks')).toContain('20 KiB');
  });

  test('a changed byte in a zlib stream is refused', async () => {
    const damaged = Buffer.from(packed.toString('latin1').replace('=120', '=121'), 'latin1');
    await expect(readContent(damaged)).rejects.toThrow(/Cannot unpack input. The data is damaged/);
  });

  test('a cut zlib stream opens up to the cut', async () => {
    const long = Array.from({ length: 3000 }, (_, i) => ftraceLine(`tick: n=${i}`)).join('');
    const bytes = Buffer.concat([status, zlib.deflateSync(long)]);
    const trace = await readContent(bytes.subarray(0, bytes.length >> 1));
    expect(trace.events.count).toBeGreaterThan(1000);
    expect(noticeOf(trace, 'truncated')).toMatch(/cut short/);
  });
});
