/**
 * How the events that the analysis understands are printed: by the kernel's `print fmt`, by
 * libtraceevent's plugins, and raw (`trace-cmd report -R`). Fields have their binary names.
 * The first form that fits wins. An id is always followed by fixed text, so a cut one cannot fit.
 */
import { knownEvent, Role } from '../../trace/known-events';

export const PLUGIN_SWITCH =
  '{prev_comm:name}:{prev_pid} [{prev_prio}] {prev_state:state} ==> {next_comm:name}:{next_pid} [{next_prio}]';

const TASK = 'comm={comm:name} pid={pid} ';
const PLUGIN_TASK = '{comm:name}:{pid} [{prio}]';
const CHILD = 'child_comm={child_comm:name} child_pid={child_pid}';
const RENAME = 'oldcomm={oldcomm:name} newcomm={newcomm:name} oom_score_adj={oom_score_adj}';

const WAKE = [
  `${TASK}prio={prio} target_cpu={target_cpu}`,
  `${TASK}prio={prio} success={success} target_cpu={target_cpu}`,
  `${TASK}prio={prio} {}target_cpu={target_cpu}`,
  `${PLUGIN_TASK} success={success} CPU:{target_cpu}`,
  `${PLUGIN_TASK}{}CPU:{target_cpu}`,
];

const FORMS: Partial<Record<Role, string[]>> = {
  [Role.Switch]: [
    'prev_comm={prev_comm:name} prev_pid={prev_pid} prev_prio={prev_prio} prev_state={prev_state:state} ' +
      '{}next_comm={next_comm:name} next_pid={next_pid} next_prio={next_prio}',
    PLUGIN_SWITCH,
  ],
  [Role.Waking]: WAKE,
  [Role.Wakeup]: WAKE,
  [Role.WakeupNew]: WAKE,
  [Role.Migrate]: [`${TASK}{}orig_cpu={orig_cpu} dest_cpu={dest_cpu}`],
  [Role.Fork]: [
    `comm={parent_comm:name} pid={parent_pid} ${CHILD}`,
    `parent_comm={parent_comm:name} parent_pid={parent_pid} ${CHILD}`,
  ],
  [Role.NewTask]: ['pid={pid} comm={comm:name} clone_flags={clone_flags:hex} '],
  [Role.Exit]: [`${TASK}prio={prio}`],
  [Role.Rename]: [`pid={pid} ${RENAME}`, RENAME],
  [Role.PriorityBoost]: [`${TASK}oldprio={oldprio} newprio={newprio}`],
  [Role.IrqEntry]: ['irq={irq} name={name:text}', ''],
  [Role.SoftIrqEntry]: ['vec={vec}'],
  [Role.Marker]: ['{buf:text}'],
  [Role.LockBegin]: [
    '{lock_addr:hex} (flags={flags:flags})',
    'lock_addr={lock_addr:hex} flags={flags}',
  ],
  [Role.LockEnd]: ['{lock_addr:hex} (ret={ret})', 'lock_addr={lock_addr:hex} ret={ret}'],
  [Role.FutexEnter]: [
    'uaddr: {uaddr:hex}, op: {op:hex}, val: {val:hex}, utime: {utime:hex},',
    'uaddr: {uaddr:hex}, op: {op:hex}, val: {val:hex},',
    'uaddr: {uaddr:hex}{}, {op:flags}, val: {val}',
    'uaddr: {uaddr:hex} ({}), {op:flags}',
    'op={op:flags} uaddr={uaddr:hex} val={val} utime={utime:hex}',
    'op={op:flags} uaddr={uaddr:hex} val={val}',
    'op={op:flags} uaddr={uaddr:hex}',
    '{}uaddr={uaddr:hex} op={op} val={val} utime={utime:hex}',
    '{}uaddr={uaddr:hex} op={op} val={val}',
  ],
  [Role.FutexExit]: ['{}ret={ret}', '{ret:hex}'],
  [Role.OwnerWords]: ['{}lock={lock:hex} flags={flags} mutex={mutex:hex} rwsem={rwsem:hex}'],
  [Role.OwnerWord]: ['{}lock={lock:hex} word={word:hex}'],
  [Role.TaskAddress]: ['{}prev={prev:hex}'],
};

const FORMS_BY_NAME = new Map([
  // trace-cmd and perf put the function that wrote a marker before its text.
  ['print', ['ip={ip:text} buf={buf:text}', '{ip:text}: {buf:text}', '{buf:text}']],
  [
    'sys_enter_futex_wait',
    ['uaddr: {uaddr:hex}, val: {val:hex},', '{}uaddr={uaddr:hex} val={val}'],
  ],
  [
    'sys_enter_futex_wake',
    ['uaddr: {uaddr:hex}, mask: {mask:hex}, nr: {nr:hex},', '{}uaddr={uaddr:hex} {}nr={nr}'],
  ],
  ['sys_enter_futex_waitv', ['waiters: {waiters:hex},', '{}waiters={waiters:hex} ']],
  ['ipi_entry', ['({reason:text})', 'reason={reason:text}', '']],
]);

/** Empty for an event whose fields the analysis does not need. */
export function formsOf(name: string): string[] {
  return FORMS_BY_NAME.get(name) ?? FORMS[knownEvent(name).role] ?? [];
}
