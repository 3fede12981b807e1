// Made-up text traces whose shapes punish a careless algorithm.

const LOCK = '0xffff888000001000';
const FIRST_TID = 1000;

/** @param {number} us */
const seconds = (us) => (100 + us / 1e6).toFixed(6);
/** @param {number} tid */
const nameOf = (tid) => (tid === 0 ? 'swapper' : `w${tid}`);

/** @param {number} us @param {number} cpu @param {number} tid @param {string} event */
const line = (us, cpu, tid, event) =>
  `${nameOf(tid)}-${tid} [${String(cpu).padStart(3, '0')}] d..2. ${seconds(us)}: ${event}\n`;

/** @param {number} us @param {number} cpu @param {number} from @param {number} to */
const switchLine = (us, cpu, from, to, state = from === 0 ? 'R' : 'S') =>
  line(
    us,
    cpu,
    from,
    `sched_switch: prev_comm=${nameOf(from)} prev_pid=${from} prev_prio=120 prev_state=${state} ==> next_comm=${nameOf(to)} next_pid=${to} next_prio=120`,
  );

/** A thread is woken, runs and leaves. @param {number} us @param {number} cpu @param {number} tid */
const run = (us, cpu, tid, state = 'S') =>
  line(us, cpu, 0, `sched_waking: comm=${nameOf(tid)} pid=${tid} prio=120 target_cpu=${cpu}`) +
  switchLine(us + 1, cpu, 0, tid) +
  switchLine(us + 3, cpu, tid, 0, state);

/** @param {number} count @param {(index: number) => string} piece */
function* repeat(count, piece) {
  for (let index = 0; index < count; index++) yield piece(index);
}

/** One CPU after another, as trace.dat stores them. @param {number} cpus */
const manyCpus = (cpus) =>
  repeat(1000 * cpus, (index) => {
    const cpu = Math.floor(index / 1000);
    return run(1000 * (index % 1000) + cpu, cpu, FIRST_TID + cpu);
  });

/** Eight threads pass a mutex round, and seven always wait. @param {number} waits */
const oneLock = (waits) =>
  repeat(waits, (index) => {
    const [cpu, next] = [index % 8, (index + 1) % 8];
    return (
      (index < 8 ? switchLine(4 * index, cpu, 0, FIRST_TID + cpu) : '') +
      line(4 * index + 1, cpu, FIRST_TID + cpu, `contention_begin: ${LOCK} (flags=MUTEX)`) +
      (index < 7
        ? ''
        : line(4 * index + 2, next, FIRST_TID + next, `contention_end: ${LOCK} (ret=0)`))
    );
  });

/** In the form of `perf script`. @param {number} depth */
function deepStacks(depth) {
  /** @param {number} at */
  const frame = (at) =>
    `\tffffffff81${at.toString(16).padStart(6, '0')} function_${at}+0x10 ([kernel.kallsyms])\n`;
  const stack = [...repeat(depth, frame)].join('');
  return repeat(2000, (index) => {
    /** @param {number} us */
    const head = (us) => `worker ${FIRST_TID} [000] ${seconds(us)}: lock:contention`;
    return `${head(4 * index)}_begin: ${LOCK} (flags=MUTEX)\n${stack}\n${head(4 * index + 2)}_end: ${LOCK} (ret=0)\n\n`;
  });
}

/** @param {number} us */
const someRuns = (us) => repeat(1000, (index) => run(us + 4 * index, 0, FIRST_TID));

/** @param {number} megabytes */
function* longFirstLine(megabytes) {
  yield* repeat(megabytes, () => 'x'.repeat(1e6));
  yield '\n';
  yield* someRuns(4000);
}

/** @param {number} index */
const lifeOfOneTid = (index) =>
  line(
    8 * index,
    1,
    1,
    `sched_process_fork: comm=w1 pid=1 child_comm=${nameOf(FIRST_TID)} child_pid=${FIRST_TID}`,
  ) +
  switchLine(8 * index + 1, 0, 0, FIRST_TID) +
  line(8 * index + 2, 0, FIRST_TID, 'tracing_mark_write: started') +
  switchLine(8 * index + 3, 0, FIRST_TID, 0, 'X');

/** @type {{ name: string, size: number, text: (size: number) => Iterable<string>, status?: number }[]} */
export const SHAPES = [
  { name: '256 CPUs', size: 256, text: manyCpus },
  {
    name: '50,000 threads',
    size: 50_000,
    text: (threads) =>
      repeat(5 * threads, (index) => run(4 * index, index % 8, FIRST_TID + (index % threads))),
  },
  { name: 'A million waits on one lock', size: 1e6, text: oneLock },
  { name: '2,000 call chains of 1,000 frames', size: 1000, text: deepStacks },
  { name: 'Refusing a first line of 400 MB', size: 400, text: longFirstLine, status: 2 },
  {
    name: 'A line of 100 MB among events',
    size: 100,
    text: (megabytes) => [...someRuns(0), ...longFirstLine(megabytes)],
  },
  {
    name: '200,000 loss markers',
    size: 200_000,
    text: (marks) =>
      repeat(
        marks,
        (index) =>
          `${run(4 * index, index % 8, FIRST_TID + (index % 500))}CPU:${index % 8} [LOST 3 EVENTS]\n`,
      ),
  },
  {
    name: 'One tid used 100,000 times',
    size: 100_000,
    text: (lives) => repeat(lives, lifeOfOneTid),
  },
];

/** Each thread waits for a mutex that the next one holds, as the kprobe recipe records it. @param {number} depth */
export function* lockChain(depth) {
  /** @param {number} kind @param {number} index */
  const address = (kind, index) => `0xffff888${kind}${(0x10000000 + 4096 * index).toString(16)}`;
  yield* repeat(depth + 1, (index) => {
    const [us, tid, lock] = [10 * index, FIRST_TID + index, address(0, index)];
    const wait =
      line(
        us + 1,
        0,
        tid,
        `mutex_owner: (__mutex_lock_slowpath+0x0/0x20) lock=${lock} word=${address(1, index + 1)}`,
      ) + line(us + 2, 0, tid, `contention_begin: ${lock} (flags=MUTEX)`);
    return (
      switchLine(us, 0, 0, tid) +
      (index < depth ? wait : '') +
      switchLine(us + 3, 0, tid, 0, 'D') +
      line(us + 4, 0, 0, `task_addr: (finish_task_switch+0x0/0x20) prev=${address(1, index)}`)
    );
  });
  yield run(10 * depth + 1e6, 0, FIRST_TID - 1);
}
