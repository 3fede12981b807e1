import type { Analysis } from '../../analysis/analyse';
import { disks } from '../../analysis/disks/feature';
import type { Intervals } from '../../analysis/intervals';
import { locks } from '../../analysis/locks/feature';
import { forWaitsIn } from '../../analysis/locks/totals';
import { waitRecord, type WaitRecord } from '../../analysis/locks/wait-record';
import { wholeScope } from '../../analysis/scope';
import { spans } from '../../analysis/spans/feature';
import { resultOf } from '../../analysis/syscalls/calls';
import { syscalls } from '../../analysis/syscalls/feature';
import { ABSENT } from '../../trace/event-kind';
import { threadValues } from './schedule-tables';
import { COMM, declareTable, DURATION, TID, TIME } from './table';

const MAX_ERRNO = 4095;

/** Those that were seen whole, with the columns that all intervals have. */
function wholeOnes(analysis: Analysis, intervals: Intervals) {
  const all = intervals.within(wholeScope(analysis.schedule.trace));
  const common = {
    ...threadValues(analysis, (row) => intervals.threadOf(all[row])),
    name: (row: number) => intervals.nameOf(all[row]),
    begin_ns: (row: number) => intervals.beginNs(all[row]),
    duration_ns: (row: number) => intervals.lengthNs(all[row]),
  };
  return { all, common };
}

export const diskRequestsTable = declareTable({
  name: 'disk_requests',
  about: 'Each block request that was seen whole, from issue to completion.',
  columns: {
    device: ['VARCHAR', 'major,minor'],
    begin_ns: TIME,
    duration_ns: DURATION,
    bytes: ['BIGINT', '0 for a flush'],
    operation: ['VARCHAR', 'read, write, discard, flush or other'],
  },
  source: (analysis) => analysis.resultOf(disks)?.requests,
  needs: 'block requests',
  rows(requests, analysis) {
    const { all, common } = wholeOnes(analysis, requests);
    return {
      count: all.length,
      values: {
        ...common,
        device: common.name,
        bytes: (row) => requests.bytesOf(all[row]),
        operation: (row) => requests.operationOf(all[row]),
      },
    };
  },
});

export const syscallsTable = declareTable({
  name: 'syscalls',
  about: 'Each system call that was seen from entry to exit.',
  columns: {
    tid: TID,
    comm: COMM,
    begin_ns: TIME,
    duration_ns: DURATION,
    name: ['VARCHAR', 'Such as fdatasync'],
    errno: ['INTEGER', 'NULL unless it is known to have failed'],
  },
  source: (analysis) => analysis.resultOf(syscalls),
  needs: 'system calls with their exits',
  rows(calls, analysis) {
    const { all, common } = wholeOnes(analysis, calls.intervals);
    const errno = (row: number) => {
      const result = resultOf(calls.trace, calls, all[row]);
      return result !== ABSENT && result < 0 && result >= -MAX_ERRNO ? -result : null;
    };
    return { count: all.length, values: { ...common, errno } };
  },
});

export const spansTable = declareTable({
  name: 'spans',
  about: "Each span of a program's own markers that was seen whole.",
  columns: {
    tid: ['INTEGER', "The thread's id; NULL for an asynchronous span"],
    comm: COMM,
    begin_ns: TIME,
    duration_ns: DURATION,
    name: ['VARCHAR', 'Names that differ only in an id are one'],
    label: ['VARCHAR', 'Its name as it was written'],
  },
  source(analysis) {
    const found = analysis.resultOf(spans)?.spans;
    return found?.count ? found : undefined;
  },
  needs: 'spans',
  rows(spans, analysis) {
    const { all, common } = wholeOnes(analysis, spans);
    return { count: all.length, values: { ...common, label: (row) => spans.labels[all[row]] } };
  },
});

export const lockWaitsTable = declareTable({
  name: 'lock_waits',
  about: 'Each wait for a lock or a condition, as `perfloupe waits` lists them.',
  columns: {
    tid: TID,
    comm: COMM,
    begin_ns: TIME,
    duration_ns: ['BIGINT', 'Nanoseconds. A lower bound where the outcome is open or lost'],
    lock: ['VARCHAR', 'Its address'],
    symbol: ['VARCHAR', 'Its name, if it has one'],
    kind: ['VARCHAR', 'Such as mutex, rwsem or condition'],
    mode: ['VARCHAR', 'For a lock that has readers and writers'],
    caller: ['VARCHAR', 'The function that asked for it'],
    outcome: ['VARCHAR', 'ended, failed, open or lost'],
    owner_tid: ['INTEGER', 'Who held it as the wait began'],
    owner_comm: ['VARCHAR', "That thread's last name"],
    evidence: ['VARCHAR', 'How the owner is known'],
  },
  source: (analysis) => analysis.resultOf(locks).contention,
  needs: 'lock waits',
  rows(contention, { schedule }) {
    const all: (WaitRecord & { fromNs: number; toNs: number })[] = [];
    const { waits } = contention;
    // One that crosses an excerpt's edge keeps its true times.
    forWaitsIn(contention, wholeScope(schedule.trace), (wait) =>
      all.push({
        ...waitRecord(contention, wait),
        fromNs: waits.beginNs(wait),
        toNs: waits.endNs(wait),
      }),
    );
    return {
      count: all.length,
      values: {
        tid: (row) => (all[row].tid < 0 ? null : all[row].tid),
        comm: (row) => all[row].comm || null,
        begin_ns: (row) => all[row].fromNs,
        duration_ns: (row) => all[row].toNs - all[row].fromNs,
        lock: (row) => all[row].lock,
        symbol: (row) => all[row].symbol,
        kind: (row) => all[row].kind,
        mode: (row) => all[row].mode,
        caller: (row) => all[row].caller,
        outcome: (row) => all[row].outcome,
        owner_tid: (row) => all[row].owner,
        owner_comm: (row) => all[row].ownerComm,
        evidence: (row) => all[row].evidence,
      },
    };
  },
});
