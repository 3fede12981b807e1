import { Cause } from '../../base/causes';
import { once } from '../../base/once';
import { State } from '../../base/thread-state';
import { BLOCK_COMPLETE } from '../../trace/events/block';
import { IRQ_ENTRY } from '../../trace/events/interrupts';
import { BLOCKED_REASON, TIMER_START, WORK_START } from '../../trace/events/waiting';
import type { Row } from '../../trace/trace';
import { deviceAt } from '../disks/requests';
import type { Groundwork } from '../feature';
import { NONE } from '../intervals';
import type { Slice } from '../lanes';
import { Holder, holderOf, isRead, type Claim } from '../locks/claim';
import type { Contention } from '../locks/contention';
import { locks } from '../locks/feature';
import type { Wait } from '../locks/waits';
import { kindAt } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import { wakerOf, type Waker } from '../sched/wakers';
import { resultOf, type Calls } from '../syscalls/calls';
import { syscalls } from '../syscalls/feature';
import { blockedReasons, functionIn, taskLanes, wakeTriggers } from './event-signs';
import type { Evidence } from './evidence';
import type { Reason } from './reason';
import { stackSigns, type StackSigns } from './stack-signs';

const SYNC_CALL = /^(f(data)?sync|m?sync|syncfs|(arm_)?sync_file_range2?)$/;
const SLEEP_CALL = /^(clock_)?nanosleep(_time(32|64))?$/;
/** These return 0 when their time is up. */
const POLL_CALL = /^(p?poll|_?(new|p)?select6?|epoll_p?wait2?)(_time64)?$/;
/** Unless their time is up, only a thread ends these. */
const THREAD_CALL = /^(wait4|waitid|waitpid|futex(_\w+)?|vfork|clone3?)$/;
const ETIMEDOUT = -110;
const TIMER_INTERRUPT = /^softirq (HR)?TIMER$|timer/;
/** The timer's interrupt wakes these to do work, and not because a timer of theirs is up. */
const KERNEL_HELPER =
  /^(ksoftirqd|ktimers|ktimersoftd|rcuc|rcuog|irq_work|migration|watchdog)\/|^(rcu_|sugov:|kworker\/)/;
const LOCK_FUNCTION = /^(_*mutex_lock|rwsem_down_|call_rwsem_|percpu_rwsem_wait)/;
const HOLDER_NOTES: Record<number, string> = {
  [Holder.Unknown]: 'owner unknown',
  [Holder.Readers]: 'held by readers',
  [Holder.HandOver]: 'changing hands',
};

/** Gives each sleep its cause, from the kinds of evidence that it may use. */
export class Sleeps {
  private readonly schedule: Schedule;
  private readonly calls: Calls | undefined;
  readonly contention: Contention | undefined;
  private readonly signsAt: ((row: Row) => StackSigns | undefined) | undefined;
  private readonly uses: ReadonlySet<Evidence>;
  private readonly triggers = once(() => wakeTriggers(this.schedule));
  private readonly blocked = once(() => blockedReasons(this.schedule));
  private readonly tasks = once(() => taskLanes(this.schedule));
  /** With the timer's interrupt recorded, a wakeup that lies in no interrupt is a thread's. */
  private readonly marksInterrupts = once(() => {
    const { types, events, strings } = this.schedule.trace;
    const rows = this.uses.has('interrupts') ? (this.schedule.interrupts?.row ?? []) : [];
    return rows.some((row: Row) => {
      const { kind, name } = types[events.type[row]];
      return (
        kind === IRQ_ENTRY && /timer/.test(name + strings.get(IRQ_ENTRY.handler.id(events, row)))
      );
    });
  });

  constructor(
    private readonly groundwork: Groundwork,
    evidence: readonly Evidence[],
  ) {
    this.schedule = groundwork.schedule;
    const uses = (this.uses = new Set(evidence));
    this.calls = uses.has('system calls') ? groundwork.resultOf(syscalls) : undefined;
    this.contention = uses.has('lock waits') ? groundwork.resultOf(locks).contention : undefined;
    this.signsAt = uses.has('named kernel stacks')
      ? stackSigns(this.schedule.trace, groundwork.names)
      : undefined;
  }

  /** The block completion that ended the sleep, if one did. */
  completionOf(waker: Waker | undefined, state: State): Row | undefined {
    // Outside a recorded interrupt, only nearness ties the two, and most waits for I/O are uninterruptible.
    if (!waker?.interrupt && state !== State.Uninterruptible) return undefined;
    const row =
      waker && this.uses.has('block requests') ? this.triggers().get(waker.row) : undefined;
    return row !== undefined && kindAt(this.schedule.trace, row) === BLOCK_COMPLETE
      ? row
      : undefined;
  }

  lockReason(wait: Wait, claim: Claim): Reason {
    const contention = this.contention!;
    const lock = contention.lockLabel(contention.waits.lock[wait]);
    const holder = holderOf(claim);
    if (holder < 0) return { cause: Cause.Lock, lock, note: HOLDER_NOTES[holder] };
    return { cause: Cause.Lock, lock, thread: holder, isInferred: !isRead(claim) };
  }

  /** The first cause that applies wins, in the order lock, disk, network, timer, thread. */
  reasonOf(thread: number, slice: Slice): Reason {
    const { schedule, uses, calls } = this;
    const { states, trace } = schedule;
    const state = states.value[slice] as State;
    if (state === State.Idle) return { cause: Cause.Other, note: 'a kernel thread with no work' };
    if (state === State.Stopped)
      return { cause: Cause.Other, note: 'stopped by a signal or a debugger' };
    const ns = states.startNs(slice);
    const wait = this.contention?.waitAt(thread, ns) ?? NONE;
    if (wait !== NONE) return this.lockReason(wait, this.contention!.waits.owner[wait]);

    const own = this.signsAt?.(states.row[slice]);
    const call = calls ? (calls.lanes.value[calls.lanes.sliceAt(thread, ns)] ?? NONE) : NONE;
    const within =
      call === NONE
        ? (own?.within ?? this.taskAt(thread, slice))
        : own?.within === 'a page fault'
          ? own.within
          : calls!.intervals.nameOf(call);
    const blockedRow = uses.has('blocked reasons') ? this.blocked().get(slice) : undefined;
    const blockedIn =
      blockedRow === undefined
        ? own?.blockedIn
        : functionIn(trace, this.groundwork.names, blockedRow);
    if (own?.isOnLock || (blockedIn && LOCK_FUNCTION.test(blockedIn)))
      return { cause: Cause.Lock, within, blockedIn, note: HOLDER_NOTES[Holder.Unknown] };

    const waker = uses.has('wakeups') ? wakerOf(schedule, thread, slice) : undefined;
    const interrupt = uses.has('interrupts') ? waker?.interrupt : undefined;
    const completion = this.completionOf(waker, state);
    const source = completion === undefined ? this.sourceOf(thread, waker, interrupt) : Cause.Disk;
    const by = source === Cause.Thread ? waker?.onCpu?.index : undefined;
    const reason: Reason = {
      cause: source,
      within,
      blockedIn,
      thread: by,
      interrupt: interrupt?.replace(/^irq \d+ (?=.)/, ''),
    };
    if (completion !== undefined) reason.device = deviceAt(trace, completion);

    const isIoWait =
      own?.isIoWait ||
      (blockedRow !== undefined && BLOCKED_REASON.isIoWait.of(trace.events, blockedRow) > 0);
    if (isIoWait || (within && SYNC_CALL.test(within))) reason.cause = Cause.Disk;
    else if (source === Cause.Disk || source === Cause.Network) return reason;
    else if (own?.isOnSocket && waker?.source === 'softirq' && source !== Cause.Timer)
      reason.cause = Cause.Network;
    else if (this.timedOut(thread, slice, call, within, source))
      return { cause: Cause.Timer, within, blockedIn };
    else if (source === Cause.Other && waker?.source === 'unsure') {
      const isOnlyThreads = call !== NONE && THREAD_CALL.test(within!);
      reason.thread = waker.onCpu?.index;
      if (isOnlyThreads) reason.cause = Cause.Thread;
      else reason.note = 'or by an interrupt while that ran';
    } else if (source === Cause.Other && !interrupt) reason.note = 'woken by an interrupt';
    else if (source === Cause.Unknown && (within ?? blockedIn)) reason.cause = Cause.Other;
    return reason;
  }

  /** The cause that the wakeup alone points to. */
  private sourceOf(thread: number, waker: Waker | undefined, interrupt: string | undefined): Cause {
    if (!waker || waker.source === 'unknown') return Cause.Unknown;
    const signs = this.signsAt?.(waker.row);
    if (interrupt === 'softirq NET_RX' || interrupt === 'softirq NET_TX') return Cause.Network;
    if (interrupt === 'softirq BLOCK') return Cause.Disk;
    if (signs && signs.wakes !== Cause.Thread) return signs.wakes;
    const isThread =
      waker.source === 'thread' ||
      (waker.source === 'unsure' && (signs !== undefined || this.marksInterrupts()));
    const trigger = this.uses.has('timers') ? this.triggers().get(waker.row) : undefined;
    const isInTimer =
      (interrupt !== undefined && TIMER_INTERRUPT.test(interrupt)) ||
      (trigger !== undefined && kindAt(this.schedule.trace, trigger) === TIMER_START);
    if (isInTimer && !KERNEL_HELPER.test(this.groundwork.threads[thread].name)) return Cause.Timer;
    return isThread ? Cause.Thread : Cause.Other;
  }

  /** By what the call returned. Only a call's last sleep ended that way. */
  private timedOut(
    thread: number,
    slice: Slice,
    call: number,
    within: string | undefined,
    source: Cause,
  ): boolean {
    const { states, trace } = this.schedule;
    if (within === undefined || states.value[slice] === State.Uninterruptible) return false;
    const hasEnded = call !== NONE && this.calls!.intervals.endRow(call) !== NONE;
    if (!hasEnded) return SLEEP_CALL.test(within) && source !== Cause.Thread;
    const result = resultOf(trace, this.calls!, call);
    if (SLEEP_CALL.test(within)) return result === 0;
    const endSlice = states.sliceAt(thread, this.calls!.intervals.endNs(call));
    const sleptAgain = states.value.subarray(slice + 1, endSlice).includes(State.Sleeping);
    return !sleptAgain && (result === ETIMEDOUT || (result === 0 && POLL_CALL.test(within)));
  }

  /** A fault has no event at its end. It is known to go on only if the thread makes no call, and sleeps as a fault does. */
  private taskAt(thread: number, slice: Slice): string | undefined {
    const { uses, schedule } = this;
    if (!uses.has('workqueues') && !uses.has('page faults')) return undefined;
    const lanes = this.tasks();
    const row = lanes.value[lanes.sliceAt(thread, schedule.states.startNs(slice))] ?? NONE;
    if (row === NONE) return undefined;
    if (kindAt(schedule.trace, row) === WORK_START)
      return `work ${functionIn(schedule.trace, this.groundwork.names, row) ?? 'with no name'}`;
    return this.calls?.isComplete && schedule.states.value[slice] === State.Uninterruptible
      ? 'a page fault'
      : undefined;
  }
}
