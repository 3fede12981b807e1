import type { ObservedSleep } from '../../scenario/race';
import { type Behaviour, optionAt, type Program, type Race } from './race';

type TaskState = 'RUNNING' | 'INTERRUPTIBLE' | 'WAKING';
type SleeperLine = 'A1' | 'A2' | 'A3' | 'A4' | 'A5' | 'A6';
type WakerLine = 'B1' | 'B2' | 'B3' | 'B3′' | 'B4' | 'B5' | 'B6';

export interface WakeupState {
  a: SleeperLine | null;
  b: WakerLine | null;
  state: TaskState;
  onRq: boolean;
  onCpu: boolean;
  rqLocked: boolean;
  prevState: TaskState | null;
  slept: boolean;
  /** The events in the trace so far; `recorded` is the state that sched_switch shows. */
  waking: boolean;
  recorded: 'R' | 'S' | null;
  wakeup: boolean;
}

/** What the narration calls the task and the CPUs. In the code the task is always `p`. */
function namesOf(observed?: ObservedSleep) {
  return {
    cpuA: `CPU ${observed?.sleeperCpu ?? 'A'}`,
    cpuB: `CPU ${observed?.wakerCpu ?? 'B'}`,
    task: observed?.sleeper ?? 'Task p',
    sleeperRole: observed ? `p is ${observed.sleeper}` : 'task p goes to sleep',
    wakerRole: observed?.waker ? `the waker is ${observed.waker}` : 'wakes p',
  };
}

type Names = ReturnType<typeof namesOf>;

function programs(
  fixed: boolean,
  { cpuA, cpuB, sleeperRole, wakerRole }: Names,
): Record<'A' | 'B', Program> {
  const schedule = '__schedule';
  const wake = 'try_to_wake_up';
  return {
    A: {
      name: cpuA,
      role: sleeperRole,
      lines: [
        { id: 'A1', code: 'p.state = INTERRUPTIBLE', fn: 'set_current_state' },
        { id: 'A2', code: 'lock rq; prev_state = p.state', fn: schedule },
        { id: 'A3', code: 'if prev_state: p.on_rq = 0', fn: 'deactivate_task' },
        { id: 'A4', code: 'pick the next task', fn: 'pick_next_task' },
        {
          id: 'A5',
          code: `emit sched_switch(${fixed ? 'prev_state' : 'p.state'})`,
          fn: '__trace_sched_switch_state',
          fix: 'changed',
        },
        { id: 'A6', code: 'p.on_cpu = 0; unlock rq', fn: 'finish_task_switch' },
      ],
    },
    B: {
      name: cpuB,
      role: wakerRole,
      lines: [
        { id: 'B1', code: 'if p is not asleep: give up', fn: wake },
        { id: 'B2', code: 'emit sched_waking', fn: wake },
        { id: 'B3', code: 'if not p.on_rq: go to B4', fn: wake },
        { id: 'B3′', code: 'under rq: if queued, wake, end', fn: 'ttwu_runnable' },
        { id: 'B4', code: 'p.state = WAKING', fn: wake },
        { id: 'B5', code: 'wait until p.on_cpu = 0', fn: wake },
        { id: 'B6', code: 'enqueue p; emit sched_wakeup', fn: 'ttwu_do_activate' },
      ],
    },
  };
}

function recordSwitch(state: WakeupState, fixed: boolean) {
  const read = fixed ? state.prevState : state.state;
  const recorded = read === 'INTERRUPTIBLE' ? 'S' : 'R';
  const source = fixed ? 'uses the state that A2 read' : 'reads the state again';
  const text =
    read === 'WAKING'
      ? 'sched_switch reads the state again and finds TASK_WAKING, which is outside TASK_REPORT, so it records R for a task that slept.'
      : `sched_switch ${source}, TASK_${read}, and rightly records ${recorded}.`;
  return { changes: { a: 'A6', recorded } as const, text, harm: read === 'WAKING' };
}

const sleeper = (fixed: boolean, { cpuA, task }: Names): Behaviour<WakeupState, SleeperLine> => ({
  A1: () => ({
    changes: { a: 'A2', state: 'INTERRUPTIBLE' },
    text: `${task} marks itself as asleep, and calls schedule().`,
  }),
  A2: ({ state }) => ({
    changes: { a: 'A3', rqLocked: true, prevState: state },
    text: `${cpuA} locks its run queue and reads p's state: TASK_${state}.`,
  }),
  A3: ({ prevState }) =>
    prevState === 'RUNNING'
      ? { changes: { a: 'A4' }, text: `${task} was woken already, so it stays on the run queue.` }
      : {
          changes: { a: 'A4', onRq: false, slept: true },
          text: `${cpuA} takes p off the run queue: p really sleeps.`,
        },
  A4: () => ({ changes: { a: 'A5' }, text: `${cpuA} picks another task to run.` }),
  A5: (state) => recordSwitch(state, fixed),
  A6: () => ({
    changes: { a: null, onCpu: false, rqLocked: false },
    text: `${cpuA} switches to the other task, clears on_cpu and unlocks its run queue.`,
  }),
});

const waker = ({ cpuA, cpuB, task }: Names): Behaviour<WakeupState, WakerLine> => ({
  B1: ({ state }) =>
    state === 'RUNNING'
      ? { changes: { b: null }, text: `${cpuB} finds p running, so there is nothing to wake.` }
      : {
          changes: { b: 'B2' },
          text: `${cpuB} takes p's pi_lock, sees a sleep state and goes on.`,
        },
  B2: () => ({ changes: { b: 'B3', waking: true }, text: `${cpuB} emits sched_waking.` }),
  B3: ({ onRq }) =>
    onRq
      ? {
          changes: { b: 'B3′' },
          text: `${cpuB} reads on_rq = 1, so it will try to cancel the sleep under the run queue lock.`,
        }
      : {
          changes: { b: 'B4' },
          text: `${cpuB} reads on_rq = 0, so it goes on without the run queue lock.`,
        },
  'B3′': ({ rqLocked, onRq }) => {
    if (rqLocked) return { blocked: `${cpuA} holds the run queue lock until A6.` };
    return onRq
      ? {
          changes: { b: null, state: 'RUNNING', wakeup: true },
          text: `${task} is still queued, so ${cpuB} sets it running and emits sched_wakeup: the sleep is cancelled.`,
        }
      : {
          changes: { b: 'B4' },
          text: `Under the lock, ${cpuB} finds that p has left the run queue after all.`,
        };
  },
  B4: ({ recorded }) => ({
    changes: { b: 'B5', state: 'WAKING' },
    text: `${cpuB} writes TASK_WAKING, ${recorded ? 'after' : 'before'} ${cpuA} has emitted sched_switch.`,
  }),
  B5: ({ onCpu }) =>
    onCpu
      ? { blocked: `${task} is on ${cpuA} until A6 clears on_cpu.` }
      : { changes: { b: 'B6' }, text: `${task} has left ${cpuA}, so the wakeup can go on.` },
  B6: () => ({
    changes: { b: null, state: 'RUNNING', onRq: true, wakeup: true },
    text: `${task} goes on a run queue, is set running, and sched_wakeup is emitted.`,
  }),
});

const endings = ({ task }: Names) => ({
  misreported: {
    bad: true,
    label: 'Sleep recorded as R',
    message: `${task} slept, but the trace shows it as runnable all along.`,
  },
  slept: {
    bad: false,
    label: 'Sleep recorded as S',
    message: `${task} slept and was woken, and the trace says so.`,
  },
  cancelled: {
    bad: false,
    label: 'Sleep cancelled',
    message: 'The wakeup cancelled the sleep, so the R in the trace is true.',
  },
  early: {
    bad: false,
    label: 'Nothing to wake',
    message: 'The waker came before the sleep and gave up. The S in the trace is true.',
  },
});

/** sched_switch reads the task's state a second time while try_to_wake_up writes TASK_WAKING. */
export function wakeupState(
  fixed: boolean,
  observed?: ObservedSleep,
): Race<WakeupState, keyof ReturnType<typeof endings>> {
  const names = namesOf(observed);
  const { cpuA, cpuB, task } = names;
  const [sleeping, waking] = [sleeper(fixed, names), waker(names)];
  return {
    programs: programs(fixed, names),
    setting: `${task} runs on ${cpuA} and is about to sleep, while ${cpuB} is about to wake it.`,
    start: {
      a: 'A1',
      b: 'B1',
      state: 'RUNNING',
      onRq: true,
      onCpu: true,
      rqLocked: false,
      prevState: null,
      slept: false,
      waking: false,
      recorded: null,
      wakeup: false,
    },
    option: (state, actor) =>
      actor === 'A'
        ? optionAt(sleeping, state.a, state, 'It runs another task now.')
        : optionAt(waking, state.b, state, 'try_to_wake_up has returned.'),
    variables: (state) => [
      { name: 'p.state', value: state.state },
      { name: 'p.on_rq', value: state.onRq ? '1' : '0' },
      { name: 'p.on_cpu', value: state.onCpu ? '1' : '0' },
      { name: 'rq lock', value: state.rqLocked ? 'held by A' : 'free' },
      { name: 'prev_state', value: state.prevState ?? '–', owner: 'A' },
    ],
    endings: endings(names),
    endingOf({ slept, recorded, wakeup }) {
      if (!slept) return 'cancelled';
      if (recorded === 'R') return 'misreported';
      return wakeup ? 'slept' : 'early';
    },
  };
}
