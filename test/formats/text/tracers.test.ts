import { describe, expect, test } from 'vitest';
import { readContent } from '../../support/read';
import { eventsOf, fieldsOf, ftraceLine, summaryOf, SWITCH } from './support';

const namesOf = (trace) => eventsOf(trace).map(({ name }) => name);
const threadOf = (trace, tid) => summaryOf(trace).threads.find((thread) => thread.tid === tid);

describe('the wakeup tracers', () => {
  const wake = '    kiln-71        2dNh4.    0us+:       71: 98:R   + [002]      72: -1:R loom\n';
  const call = '    kiln-71        2d..3. 8198us : __schedule <-schedule\n';
  const leave = '    kiln-71        2d..3. 8200us :       71: 98:S ==> [002]      72: -1:R loom';
  const graph =
    '        0 us |   2)    kiln-71     |  dNh4. |               |  /*       71: 98:R   + [002]      72: -1:R loom */\n' +
    '     8200 us |   2)    kiln-71     |  d..3. |               |  /*       71: 98:S ==> [002]      72: -1:R loom */\n';

  test.each([wake + call + leave, graph])('give the wait, and no run: %#', async (text) => {
    const trace = await readContent(text);
    expect(threadOf(trace, 72)).toMatchObject({ comm: 'loom', wakeupLatency: { maxNs: 8.2e6 } });
    expect(threadOf(trace, 71)).toMatchObject({ comm: 'kiln', runningNs: 0 });
    expect(JSON.stringify(summaryOf(trace).findings)).not.toContain('ran kiln');
    expect(trace.notices.map(({ kind }) => kind)).toEqual(['partial-coverage']);
  });

  test('do not repeat the tracepoints', async () => {
    const event = (micros, text) => `    kiln-71        2d..3. ${micros}us : ${text}\n`;
    const trace = await readContent(
      wake +
        event(1, 'sched_wakeup: comm=loom pid=72 prio=-1 target_cpu=002') +
        event(8199, `sched_switch: ${SWITCH}`) +
        leave,
    );
    expect(namesOf(trace)).toEqual(['wakeup', 'sched_wakeup', 'sched_switch', 'context_switch']);
  });
});

test.each([
  [
    '#41    context    irq timer_latency      3100 ns',
    'timerlat',
    { seqnum: '41', context: 'irq', timer_latency: '3100 ns' },
  ],
  ['#123456 context user-ret timer_latency 1234567890 ns', 'timerlat', { context: 'user-ret' }],
  [
    '1000000        250  99.97500      12      3      0   1001     20      2',
    'osnoise',
    { noise_us: '250', available_percent: '99.97500', irq_count: '1001', thread_count: '2' },
  ],
  [
    '#2     inner/outer(us):   14/9     ts:1700000000.000000012 count:3 nmi-total:4 nmi-count:1',
    'hwlat',
    { inner_us: '14', outer_us: '9', nmi_count: '1' },
  ],
  [
    'thread_noise: kworker/2:1:88 start 81.000001000 duration 169 ns',
    'thread_noise',
    { comm: 'kworker/2:1', pid: '88', start: '81.000001000', duration: '169 ns' },
  ],
  ['irq_noise: local_timer:236 start 81.000001000 duration 65 ns', 'irq_noise', { vector: '236' }],
  [
    'sample_threshold: start 81.000001000 duration 88 ns interference 2',
    'sample_threshold',
    { duration: '88 ns', interference: '2' },
  ],
])('%s is an event with fields, and implies no run', async (body, name, fields) => {
  const trace = await readContent(ftraceLine(body) + ftraceLine(body, '82.000000').trimEnd());
  expect(namesOf(trace)).toEqual([name, name]);
  expect(fieldsOf(trace, 0)).toMatchObject(fields);
  expect(threadOf(trace, 71).runningNs).toBe(0);
  expect(summaryOf(trace).findings).toEqual([]);
});

describe('function_graph', () => {
  const back = SWITCH.replace(/kiln|loom/g, (name) => (name === 'kiln' ? 'loom' : 'kiln')).replace(
    /7[12]/g,
    (tid) => (tid === '71' ? '72' : '71'),
  );
  const rule = ` ${'-'.repeat(42)}`;
  const text = `# tracer: function_graph
#
   88.000100 |   3)    kiln-71     |               |  schedule() {
   88.000104 |   3)    kiln-71     |               |    /* sched_switch: ${SWITCH} */
${rule}
  3)    kiln-71     =>    loom-72    
${rule}

   88.000110 |   3)    loom-72     |   ==========> |
   88.000110 |   3)    loom-72     |   9.000 us    |  flush [vat](); /* = 0x0 */
   88.000120 |   3)    loom-72     |               |  /* B|72|weave */
   88.000154 |   3)    loom-72     |               |    /* sched_switch: ${back} */
   88.000156 |   3)    kiln-71     | + 56.000 us   |  } /* schedule */
`;

  test.each(
    Object.entries({
      'with tasks': text,
      'without tasks': text.replace(/ +\w+-\d+ +\| /g, ' '),
      'with flags': text.replace(/-\d+ +\| /g, '$& d..2. | '),
      'without durations': text.replace(/\|[^|\n]{15}\|  /g, '| '),
      'in a log': text.replace(/^(?=.)/gm, '[  101.000000] '),
      'with no last line end': text.trimEnd(),
    }),
  )('%s', async (_, variant) => {
    const trace = await readContent(variant);
    expect(namesOf(trace).join(' ')).toBe(
      'funcgraph_entry sched_switch funcgraph_entry print sched_switch funcgraph_exit',
    );
    expect(trace.notices).toEqual([]);
    expect(threadOf(trace, 72).runningNs).toBe(50_000);
    expect(fieldsOf(trace, 1).next_prio).toBe('120');
    expect(fieldsOf(trace, 2)).toMatchObject({ func: 'flush [vat]', retval: '0x0' });
    expect(fieldsOf(trace, 3)).toEqual({ buf: 'B|72|weave' });
  });

  test('a return has its duration', async () => {
    const fields = fieldsOf(await readContent(text), 5);
    expect(fields).toEqual({ duration: '56.000 us', func: 'schedule' });
  });
});
