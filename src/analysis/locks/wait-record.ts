import { OUTCOME_KEYS } from '../../base/lock-keys';
import { evidenceOf, Holder, holderOf, NO_CLAIM } from './claim';
import type { Contention } from './contention';
import { kindOfFlags, modeOfFlags } from './lock-kinds';
import { addressOf, isFutex } from './lock-table';
import { ownerWordAt } from './owner-words';
import { NO_THREAD, type Wait } from './waits';

export type WaitRecord = ReturnType<typeof waitRecord>;

/** One entry of `perfloupe waits --json`. Scripts rely on these keys. */
export function waitRecord(contention: Contention, wait: Wait) {
  const { waits, schedule } = contention;
  const { trace, threads } = schedule;
  const onClock = (ns: number) => String(trace.baseNs + BigInt(Math.round(ns)));
  const lock = contention.lockOf(wait);
  const waiter = waits.thread[wait] === NO_THREAD ? undefined : threads.all[waits.thread[wait]];
  const holder = holderOf(waits.owner[wait]);
  const named = holder >= 0 ? threads.all[holder] : undefined;
  const hasOwner = lock.kind !== 'condition';
  const ahead = contention.writerAhead[wait];
  const writer = ahead === NO_THREAD ? undefined : threads.all[ahead];
  const word = ownerWordAt(trace, waits.wordRow[wait], waits.flags[wait]);
  return {
    tid: waiter?.tid ?? trace.events.tid[waits.beginRow[wait]],
    comm: waiter ? threads.nameOf(waiter) : '',
    lock: addressOf(lock),
    symbol: contention.symbolOf(lock.index) ?? null,
    pid: lock.pid > 0 ? lock.pid : null,
    kind: isFutex(lock) ? lock.kind : kindOfFlags(waits.flags[wait]),
    mode: modeOfFlags(waits.flags[wait]),
    caller: contention.callers.of(wait) ?? null,
    beginNs: onClock(waits.beginNs(wait)),
    endNs: waits.isFinished(wait) ? onClock(waits.endNs(wait)) : null,
    outcome: OUTCOME_KEYS[waits.outcome[wait]],
    owner: hasOwner && named ? named.tid : null,
    ownerComm: hasOwner && named ? threads.nameOf(named) : null,
    heldByReaders: holder === Holder.Readers,
    behindWriter: writer?.tid ?? null,
    behindWriterComm: writer ? threads.nameOf(writer) : null,
    evidence: evidenceOf(hasOwner ? waits.owner[wait] : NO_CLAIM),
    ownerWord: word === undefined ? null : `0x${word.toString(16)}`,
    waker: !hasOwner && named ? named.tid : null,
  };
}
