/** Events that tell why a thread waits. */
import { declareEvent } from '../event-kind';

/** Android's kernels have it, for each uninterruptible sleep. */
export const BLOCKED_REASON = declareEvent({
  name: 'sched_blocked_reason',
  tags: ['optional'],
  fields: { tid: ['int', 'pid'], isIoWait: ['int', 'iowait', 'io_wait'] },
});

export const PAGE_FAULT = declareEvent({
  name: 'page_fault_user',
  aliases: /x86_exceptions_page_fault_user/,
});
export const WORK_START = declareEvent({ name: 'workqueue_execute_start' });
export const WORK_END = declareEvent({ name: 'workqueue_execute_end' });
export const TIMER_START = declareEvent({
  name: 'hrtimer_expire_entry',
  aliases: /timer_(hrtimer_)?expire_entry/,
});
export const TIMER_END = declareEvent({
  name: 'hrtimer_expire_exit',
  aliases: /timer_(hrtimer_)?expire_exit/,
});

/** The three probes of the throttling recipe. */
const queueProbe = (name: string) =>
  declareEvent({ name, tags: ['optional'], fields: { queue: ['word', 'cfs_rq'] } });
export const THROTTLE = queueProbe('throttle_cfs_rq');
export const UNTHROTTLE = queueProbe('unthrottle_cfs_rq');
export const THROTTLE_RESULT = declareEvent({
  name: 'throttle_result',
  tags: ['optional'],
  fields: { isThrottled: ['int', 'throttled'] },
});
