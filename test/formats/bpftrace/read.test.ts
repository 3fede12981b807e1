import { describe, expect, test } from 'vitest';
import { nodeHost } from '../../../src/cli/node-host';
import { readTrace } from '../../../src/formats/read-trace';
import { memoryFile, readContent } from '../../support/read';
import { eventsOf, fieldsOf, noticeOf, perfLine, readRecorded, SWITCH } from '../text/support';
import { OWNERS } from './sample';

describe('lock-owner.bt', () => {
  test('a recording gives every line, in time order', async () => {
    const trace = await readRecorded('owner-bpftrace-6.12/bpftrace', { chunkBytes: 50 });
    expect(trace).toMatchObject({ format: 'bpftrace lock owners', notices: [] });
    const events = eventsOf(trace);
    expect(events).toHaveLength(1239);
    expect(events.slice(0, 2)).toMatchObject([
      {
        name: 'bpf_lock_begin',
        ns: 62_224_209_929n,
        cpu: 3,
        tid: 402,
        slots: {
          lock: 0xffff8df205b55100n,
          flags: 33,
          word: 0xffff8df206568000n,
          owner_tid: 404,
          owner_comm: 'hot-2',
        },
      },
      { ns: 62_224_216_844n, tid: 401 },
    ]);
  });

  test('fields, losses and an empty owner', async () => {
    const trace = await readContent(OWNERS);
    expect(trace).toMatchObject({ lost: 12, notices: [] });
    expect(eventsOf(trace).map(({ slots }) => slots)).toEqual([
      { lock: 0xffff000000000010n, flags: 32, word: 0n, owner_tid: 0, owner_comm: '' },
      { lock: 0xffff000000000010n, ret: -4 },
    ]);
    expect(fieldsOf(trace, 1)).toEqual({
      comm: 'db lock=0x1',
      lock: '0xffff000000000010',
      ret: '-4',
    });
  });

  test.each([
    ['with blanks for tabs', OWNERS.replaceAll('\t', '    ')],
    ['without its header', OWNERS.slice(OWNERS.indexOf('begin'))],
    ['as UTF-16', Buffer.from(`\ufeff${OWNERS.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('is the same %s', async (_, content) => {
    expect(eventsOf(await readContent(content))).toEqual(eventsOf(await readContent(OWNERS)));
  });

  test('a cut line is left out, with a notice', async () => {
    const trace = await readContent(OWNERS.slice(0, OWNERS.indexOf('\tret=') - 3));
    expect(trace.events.count).toBe(1);
    expect(noticeOf(trace, 'truncated')).toContain('line 5');
  });

  test('a later layout is refused', async () => {
    const later = OWNERS.replace('lock-owner 1', 'lock-owner 2');
    await expect(readContent(later)).rejects.toThrow(/version 2/);
  });

  test('beside a recording with no waits, it must fit the threads on the CPUs, and never stretches it', async () => {
    const switches = ['81.000100', '81.000250'].map((time) =>
      perfLine(`sched:sched_switch: ${SWITCH}`, time),
    );
    const beside = (owners) =>
      readTrace([memoryFile(switches.join(''), 'script.txt'), memoryFile(owners)], {
        host: nodeHost,
      });
    expect(eventsOf(await beside(OWNERS)).map(({ name, ns }) => [name, ns])).toEqual([
      ['sched_switch', 81_000_100_000n],
      ['bpf_lock_begin', 81_000_200_001n],
      ['sched_switch', 81_000_250_000n],
    ]);
    for (const other of [
      OWNERS.replaceAll('ns=81', 'ns=3681'),
      OWNERS.replaceAll('tid=71', 'tid=9'),
    ]) {
      const trace = await beside(other);
      expect(eventsOf(trace)).toHaveLength(2);
      expect(noticeOf(trace, 'owner-clock')).toBeDefined();
    }
  });
});
