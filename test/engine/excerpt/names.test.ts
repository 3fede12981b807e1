import { expect, test } from 'vitest';
import { spans } from '../../../src/analysis/spans/feature';
import { nodeHost } from '../../../src/cli/node-host';
import { cutExcerpt } from '../../../src/engine/excerpt/cut';
import { rowsIn } from '../../../src/engine/excerpt/selection';
import { loadTrace } from '../../../src/engine/load-trace';
import { timeBudget } from '../../../src/engine/time-budget';
import { decodeBody, unpackBody } from '../../../src/formats/excerpt/container';
import { sourceOfBytes } from '../../../src/trace/byte-source';
import { memoryFile } from '../../support/read';
import { openPaths } from '../../support/schedule';
import { shopPaths } from '../../support/shop';
import { excerptOf, openBytes, partOf } from './support';

const bodyOf = (bytes) => unpackBody(sourceOfBytes(bytes), 'excerpt');

function textsIn(value): string[] {
  if (typeof value === 'string') return [value];
  const isHolder = value && typeof value === 'object' && !ArrayBuffer.isView(value);
  return isHolder ? Object.values(value).flatMap(textsIn) : [];
}

test.each(['causes-perf', 'serve-quota', 'serve-markers', 'profile-dwarf'])(
  'no name of %s is left, and every figure is',
  async (recording) => {
    const whole = await openPaths(...shopPaths(recording));
    const { trace } = whole.schedule;
    const range = partOf(whole, 0.3, 0.6);
    const frames = Array.from(rowsIn(trace, range), (row) => whole.names.framesOf(row)).flat();
    const names = [
      ...new Set([
        ...whole.threads.flatMap((each) => [each.name, each.cgroup, ...(each.earlierNames ?? [])]),
        ...frames.filter(({ isKernel }) => !isKernel).flatMap((each) => [each.symbol, each.module]),
        ...(whole.resultOf(spans)?.spans.names ?? []),
        trace.facts.host,
      ]),
    ].filter((name) => name && name.length > 2 && !/^(\[cut]|unnamed)$/.test(name));
    const texts = (choice) => textsIn(decodeBody(bodyOf(cutExcerpt(whole, { range, ...choice }))));
    const view = { search: whole.threads.at(-1).name, events: { text: names[0] }, tab: 'events' };
    const hidden = new Set(texts({ replacesNames: true, name: 'acme.data', view }));
    // A thread may be named as one of the kernel's words, or of ours, is.
    const ours = /^(lock|disk|timer|thread|idle|read|write|poll|fsync|fdatasync|rcu_\w+)$/;
    const left = (all) => names.filter((name) => !ours.test(name) && all.has(name));
    expect(left(new Set(texts({}))).length).toBeGreaterThan(5);
    expect(left(hidden)).toEqual([]);
    const known = /shop|acme|libc|kworker|\bworker-|indexer|logger/i;
    expect([...hidden].filter((text) => known.test(text))).toEqual([]);

    const figuresOf = async (replacesNames) => {
      const part = await excerptOf(whole, range, { replacesNames });
      const budget = JSON.stringify(timeBudget(part, part.scopeOf({})));
      return budget.replace(/"(comm|cgroup|name)":"[^"]*"/g, '');
    };
    expect(await figuresOf(true)).toEqual(await figuresOf(false));
  },
);

const SECRETS = `# tracer: nop
 paydaemon-7 [000] ..... 1.000000: sched_switch: prev_comm=paydaemon prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=Zähler-1 next_pid=8 next_prio=120
 Zähler-1-8 [000] ..... 1.000100: tracing_mark_write: B|8|checkout customer=Smithers
 Zähler-1-8 [000] ..... 1.000200: tracing_mark_write: C|8|basketsize|1.5e3
 Zähler-1-8 [000] ..... 1.000300: tracing_mark_write: Errand for 10.20.30.40
 Zähler-1-8 [000] ..... 1.000400: charge_card: (0x4010) cardholder="Smithers" bytes={0x53,0x6d,0x69}
 Zähler-1-8 [000] ..... 1.000500: sched_process_exec: filename=/opt/acme/billing pid=8 old_pid=8
 Zähler-1-8 [000] ..... 1.000600: tracing_mark_write: E|8
 an unreadable line about Smithers
 Zähler-1-8 [000] ..... 1.000700: sched_switch: prev_comm=Zähler-1 prev_pid=8 prev_prio=120 prev_state=D ==> next_comm=paydaemon next_pid=7 next_prio=120
`;

test("nor in the kernel's paths, or as a short word of the note", async () => {
  const whole = await openBytes(`db 7 [000] 1.000000: 1000 cycles:
\tffffffff81000010 do_idle+0x10 (/home/alice/linux/vmlinux-6.1.0-acme)
\tffffffffc1000010 xfs_ilock+0x10 (/lib/modules/6.1.0-acme/kernel/xfs.ko.xz)

qa-3 8 [000] 1.100000: 1000 cycles:
\tffffffff81000020 do_idle+0x20 ([kernel.kallsyms])

`);
  const note = 'db waits on qa-3';
  const bytes = cutExcerpt(whole, { range: partOf(whole, 0, 1), replacesNames: true, note });
  const contents = decodeBody(bodyOf(bytes));
  expect(textsIn(contents).join()).not.toMatch(/alice|acme/);
  expect(contents).toMatchObject({
    note: 'ash waits on bay-3',
    strings: expect.arrayContaining(['vmlinux', 'xfs.ko.xz', '[kernel.kallsyms]']),
  });
});

test("an excerpt does not list the sender's other files", async () => {
  const files = [memoryFile(SECRETS, 'trace.txt'), memoryFile('Dear all,', 'salaries.txt')];
  const whole = await loadTrace(files, { host: nodeHost });
  expect(JSON.stringify(whole.notices)).toContain('salaries');
  const body = bodyOf(cutExcerpt(whole, { range: partOf(whole, 0, 1) }));
  expect(new TextDecoder().decode(body)).not.toContain('salaries');
});

test('nor is any in markers, probes, notices, the view or the note', async () => {
  const whole = await openBytes(SECRETS);
  const bytes = cutExcerpt(whole, {
    range: partOf(whole, 0, 1),
    replacesNames: true,
    name: 'acmeprod.txt',
    note: 'See Paydaemon in acmeprod.txt: charge_card, /opt/acme/billing and billing are slow.',
    view: {
      search: 'paydae',
      tab: 'stacks',
      collapsed: [7, 'basketsize'],
      pins: [{ track: 'counter:8|basketsize' }, { tid: 7 }],
      plots: [{ event: 'charge_card', field: 'cardholder' }],
      span: { name: 'checkout', fromNs: 1, toNs: 2 },
      stacks: { view: 'tree', zoom: ['charge_card'], toggled: [['billing']], search: 'acme' },
    },
  });
  expect(new TextDecoder().decode(bodyOf(bytes))).not.toMatch(
    /paydae|hler|checkout|customer|smithers|basket|rrand|10\.20|charge|cardholder|0x53|acme|billing/i,
  );
  const part = await openBytes(bytes);
  const { view, note } = part.schedule.trace.excerpt;
  expect(view).toMatchObject({ search: '[7]', tab: 'stacks', stacks: { view: 'tree' } });
  expect(note).toMatch(/^See \w+ in .* are slow\.$/);
  expect(timeBudget(part, part.scopeOf({})).spans).toMatchObject([{ count: 1, totalNs: 500e3 }]);
});
