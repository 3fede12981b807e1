import { declareEvent } from '../event-kind';

const TID = ['int', 'tid', 'pid'] as const;
const COMM = ['string', 'comm'] as const;
/** In a form, an id is always followed by fixed text, so that one which was cut cannot fit. */
const TASK = 'comm={comm:name} pid={pid} ';
const PLUGIN_TASK = '{comm:name}:{pid} [{prio}]';

/** How libtraceevent's plugin prints a switch. */
export const PLUGIN_SWITCH =
  '{prev_comm:name}:{prev_pid} [{prev_prio}] {prev_state:state} ==> {next_comm:name}:{next_pid} [{next_prio}]';

export const SWITCH = declareEvent({
  name: 'sched_switch',
  tags: ['scheduler'],
  fields: {
    prevTid: ['int', 'prev_tid', 'prev_pid'],
    prevComm: ['string', 'prev_comm'],
    prevPrio: ['int', 'prev_prio'],
    prevState: ['state', 'prev_state'],
    nextTid: ['int', 'next_tid', 'next_pid'],
    nextComm: ['string', 'next_comm'],
    nextPrio: ['int', 'next_prio'],
  },
  forms: [
    'prev_comm={prev_comm:name} prev_pid={prev_pid} prev_prio={prev_prio} prev_state={prev_state:state} ' +
      '{}next_comm={next_comm:name} next_pid={next_pid} next_prio={next_prio}',
    PLUGIN_SWITCH,
  ],
});

/** perf's `--switch-events`. `out` and `preempt` are 0 or 1; only CPU-wide records name the other task. */
export const SWITCH_RECORD = declareEvent({
  name: 'PERF_RECORD_SWITCH',
  aliases: /PERF_RECORD_SWITCH_CPU_WIDE/,
  tags: ['scheduler'],
  fields: { out: ['int', 'out'], preempt: ['int', 'preempt'], otherTid: ['int', 'next_prev_tid'] },
});

const wakeEvent = (name: string) =>
  declareEvent({
    name,
    tags: ['scheduler', 'wake'],
    fields: {
      tid: TID,
      comm: COMM,
      prio: ['int', 'prio'],
      targetCpu: ['int', 'target_cpu'],
      success: ['int', 'success'],
    },
    forms: [
      `${TASK}prio={prio} target_cpu={target_cpu}`,
      `${TASK}prio={prio} success={success} target_cpu={target_cpu}`,
      `${TASK}prio={prio} {}target_cpu={target_cpu}`,
      `${PLUGIN_TASK} success={success} CPU:{target_cpu}`,
      `${PLUGIN_TASK}{}CPU:{target_cpu}`,
    ],
  });

/** The three have the same slots, so the fields of one read any event with the tag `wake`. */
export const WAKING = wakeEvent('sched_waking');
export const WAKEUP = wakeEvent('sched_wakeup');
export const WAKEUP_NEW = wakeEvent('sched_wakeup_new');

export const MIGRATE = declareEvent({
  name: 'sched_migrate_task',
  tags: ['scheduler'],
  fields: { tid: TID, fromCpu: ['int', 'orig_cpu'], toCpu: ['int', 'dest_cpu'] },
  forms: [`${TASK}{}orig_cpu={orig_cpu} dest_cpu={dest_cpu}`],
});

const CHILD = 'child_comm={child_comm:name} child_pid={child_pid}';
export const FORK = declareEvent({
  name: 'sched_process_fork',
  tags: ['scheduler', 'identity'],
  fields: {
    childTid: ['int', 'child_tid', 'child_pid'],
    // Only LTTng has both fields, and there `child_pid` is the process.
    childPid: ['int', 'child_pid'],
    childComm: ['string', 'child_comm'],
  },
  forms: [
    `comm={parent_comm:name} pid={parent_pid} ${CHILD}`,
    `parent_comm={parent_comm:name} parent_pid={parent_pid} ${CHILD}`,
  ],
});

export const NEW_TASK = declareEvent({
  name: 'task_newtask',
  tags: ['scheduler', 'identity'],
  fields: { tid: TID, comm: COMM, cloneFlags: ['word', 'clone_flags'] },
  forms: ['pid={pid} comm={comm:name} clone_flags={clone_flags:hex} '],
});

export const EXIT = declareEvent({
  name: 'sched_process_exit',
  tags: ['scheduler'],
  fields: { tid: TID, comm: COMM },
  forms: [`${TASK}prio={prio}`],
});

const NAMES = 'oldcomm={oldcomm:name} newcomm={newcomm:name} oom_score_adj={oom_score_adj}';
export const RENAME = declareEvent({
  name: 'task_rename',
  tags: ['scheduler', 'identity'],
  fields: { tid: TID, comm: ['string', 'newcomm'] },
  forms: [`pid={pid} ${NAMES}`, NAMES],
});

export const PROCESS_STATE = declareEvent({
  name: 'lttng_statedump_process_state',
  tags: ['scheduler', 'identity'],
  fields: { tid: ['int', 'tid'], pid: ['int', 'pid'], comm: ['string', 'name'] },
});

export const PRIORITY_BOOST = declareEvent({
  name: 'sched_pi_setprio',
  tags: ['scheduler'],
  fields: { tid: TID, newPrio: ['int', 'newprio'] },
  forms: [`${TASK}oldprio={oldprio} newprio={newprio}`],
});
