/** What the kernel's frames tell about a sleep, or about the wakeup that ended it. */
import { Cause } from '../../base/causes';
import type { Names } from '../../symbols/names';
import { recordedStackOf } from '../../trace/stacks';
import type { Row, Trace } from '../../trace/trace';

export const SCHEDULING =
  /^(perf_|trace_|__traceiter|_*(io_|preempt_|rt_mutex_)?schedule|__cond_resched|finish_task_switch|__switch_to)/;
const LOCKING =
  /^(_*(ww_)?mutex_lock|rwsem_down_|_*rt_mutex_(slowlock|wait_proxy)|rtlock_slowlock|_*rwbase_(read|write)_lock|___?down|percpu_rwsem_wait)/;
const IO_WAIT = /^(blk_)?io_schedule/;
const SOCKET_WAIT =
  /^(sk_wait_data|inet_csk_accept|__inet_stream_connect|sk_stream_wait_|__skb_wait_for_more)/;
const CALL = /^__(?:x64|ia32|arm64|s390x?)_(?:compat_)?sys_(\w+)/;
const INTERRUPT_ENTRY =
  /^(asm_(sysvec|common_interrupt)|el[01].*_irq|__irq_(svc|usr)|(ext|io)_int_handler|apic_timer_interrupt|ret_from_intr|handle_softirqs|__do_softirq)/;

/** By the innermost frame that fits, since an interrupt may lie on any other code. */
const WAKE_SOURCES: [RegExp, Cause][] = [
  [
    /^(blk_update_request|blk_mq_end_request|bio_endio|blk_complete_reqs|blk_done_softirq)/,
    Cause.Disk,
  ],
  [/^(net_[rt]x_action|__napi_poll)/, Cause.Network],
  [/^(hrtimer_wakeup|process_timeout|timerfd_tmrproc|posix_timer_fn|it_real_fn)/, Cause.Timer],
  [INTERRUPT_ENTRY, Cause.Other],
];

function signsIn(functions: string[]) {
  const has = (pattern: RegExp) => functions.some((name) => pattern.test(name));
  const source = functions
    .map((name) => WAKE_SOURCES.find(([pattern]) => pattern.test(name)))
    .find(Boolean);
  return {
    blockedIn: functions.find((name) => !SCHEDULING.test(name)),
    within: has(/^handle_mm_fault$/)
      ? 'a page fault'
      : functions.map((name) => CALL.exec(name)?.[1]).find(Boolean),
    isOnLock: has(LOCKING),
    isIoWait: has(IO_WAIT),
    isOnSocket: has(SOCKET_WAIT),
    /** For a waker's stack. Thread where it is in no interrupt. */
    wakes: source?.[1] ?? Cause.Thread,
  };
}

export type StackSigns = ReturnType<typeof signsIn>;

/** Undefined for a row with no named frames of the kernel. */
export function stackSigns({ stacks }: Trace, names: Names): (row: Row) => StackSigns | undefined {
  const byStack = new Map<number, StackSigns | undefined>();
  return (row) => {
    const stack = recordedStackOf(stacks, row);
    if (!byStack.has(stack)) {
      const functions = names.kernelFunctionsOf(row);
      byStack.set(stack, functions.length > 1 ? signsIn(functions) : undefined);
    }
    return byStack.get(stack);
  };
}
