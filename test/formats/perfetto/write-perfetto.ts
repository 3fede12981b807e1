/** Writes Perfetto's protobuf. A message is a list of [field number, value]. */

function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

/** A value is a number, a string, bytes or a message. */
export function encode(message) {
  return Buffer.concat(
    message.flatMap(([field, value]) => {
      if (typeof value === 'number' || typeof value === 'bigint') {
        return [Buffer.from([...varint(field * 8), ...varint(value)])];
      }
      const bytes = Array.isArray(value) ? encode(value) : Buffer.from(value);
      return [Buffer.from([...varint(field * 8 + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

export const traceOf = (...packets) => encode(packets.map((packet) => [1, packet]));
export const bundle = (cpu, ...fields) => [[1, [[1, cpu], ...fields]]];
export const event = (ns, tid, number, payload, ...more) => [
  2,
  [[1, ns], [2, tid], ...more, [number, payload]],
];
const numbered = (...values) => values.map((value, index) => [index + 1, value]);

/** `switches` and `wakings` have the kernel's field names, and `ns`. */
export function compactSched(switches, wakings = []) {
  const names = [...new Set([...switches.map((s) => s.next_comm), ...wakings.map((w) => w.comm)])];
  const packed = (list, of) =>
    Buffer.from(list.flatMap((entry, index) => varint(of(entry, index))));
  const deltas = (list) =>
    packed(list, ({ ns }, index) => BigInt(ns) - BigInt(list[index - 1]?.ns ?? 0));
  return [
    4,
    [
      ...names.map((name) => [5, name]),
      [1, deltas(switches)],
      [2, packed(switches, (s) => s.prev_state)],
      [3, packed(switches, (s) => s.next_pid)],
      [4, packed(switches, (s) => s.next_prio)],
      [6, packed(switches, (s) => names.indexOf(s.next_comm))],
      [7, deltas(wakings)],
      [8, packed(wakings, (w) => w.pid)],
      [9, packed(wakings, (w) => w.target_cpu)],
      [10, packed(wakings, (w) => w.prio)],
      [11, packed(wakings, (w) => names.indexOf(w.comm))],
      [
        12,
        packed(
          wakings.filter((w) => 'flags' in w),
          (w) => w.flags,
        ),
      ],
    ],
  ];
}

const prio = (lttng) => Number(lttng) + 100;
const wake = (f) => ({
  comm: f.comm,
  pid: +f.tid,
  prio: prio(f.prio),
  success: 1,
  target_cpu: +f.target_cpu,
});

/** For LTTng's events: Perfetto's number, and the fields in Perfetto's order. */
const FROM_LTTNG = {
  sched_switch: [
    4,
    (f) => ({
      prev_comm: f.prev_comm,
      prev_pid: +f.prev_tid,
      prev_prio: prio(f.prev_prio),
      prev_state: +f.prev_state,
      next_comm: f.next_comm,
      next_pid: +f.next_tid,
      next_prio: prio(f.next_prio),
    }),
  ],
  sched_wakeup: [17, wake],
  sched_waking: [20, wake],
  sched_wakeup_new: [114, wake],
};

const BUNDLE_EVENTS = 200;

function bundleOf(cpu, events, isCompact) {
  const named = (wanted) =>
    events.filter(({ name }) => name === wanted).map(({ ns, fields }) => ({ ns, ...fields }));
  const ordinary = events
    .filter(({ name }) => !isCompact || !['sched_switch', 'sched_waking'].includes(name))
    .map(({ ns, tid, number, fields }) =>
      event(ns, tid, number, numbered(...Object.values(fields))),
    );
  const compact = isCompact ? [compactSched(named('sched_switch'), named('sched_waking'))] : [];
  return bundle(cpu, ...ordinary, ...compact);
}

/** The switches and wakeups among an LTTng trace's events, as Perfetto's packets. */
export function packetsFromLttng(events, kernel, isCompact) {
  const packets = [[[45, [[1, [[3, kernel]]]]]]];
  const cpus = new Map();
  for (const { ns, cpu, name, fields: original } of events) {
    const [number, convert] = FROM_LTTNG[name] ?? [];
    if (!number) continue;
    const fields = convert(original);
    const state = cpus.get(cpu) ?? cpus.set(cpu, { running: 0, pending: [] }).get(cpu);
    state.pending.push({ ns, name, number, fields, tid: fields.prev_pid ?? state.running });
    state.running = fields.next_pid ?? state.running;
    if (state.pending.length === BUNDLE_EVENTS)
      packets.push(bundleOf(cpu, state.pending.splice(0), isCompact));
  }
  return [...packets, ...[...cpus].map(([cpu, { pending }]) => bundleOf(cpu, pending, isCompact))];
}
