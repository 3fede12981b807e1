import { State } from '../../base/thread-state';
import { ABSENT } from '../../trace/event-kind';
import { SWITCH } from '../../trace/events/sched';
import * as prevState from '../../trace/prev-state';
import type { StateEncoding } from '../../trace/prev-state';
import type { Trace } from '../../trace/trace';
import { visitRowsOf } from '../recorded-events';

/** One way of leaving a CPU. */
export interface Exit {
  index: number;
  letters: string;
  state: State;
  /** A plain R, which is what a misreported sleep looks like. */
  isPlainR: boolean;
}

/** Enough to meet the idle task, which is all that a file with its own format can hide. */
const ROWS_SEEN_WITH_FORMAT = 100_000;
const RECENT_SLOTS = 1 << 10;
const PLAUSIBLE = /^(R\+?|[SDTtXZPIx]|[DTt]\|K|D\|N)$/;
const KERNEL_LETTERS = 'RSDTtXZPI';

interface Evidence {
  /** Raw values, and the ids of printed letters, complemented. */
  values: Set<number>;
  ofIdle: Set<number>;
}

function gatherEvidence(trace: Trace): Evidence {
  const end = Math.min(
    trace.events.count,
    trace.facts.stateFormat ? ROWS_SEEN_WITH_FORMAT : Infinity,
  );
  const evidence = { values: new Set<number>(), ofIdle: new Set<number>() };
  // In front of the sets, since each switch asks.
  const recent = new Int32Array(2 * RECENT_SLOTS).fill(ABSENT);
  const visit = (rows: Int32Array, count: number) => {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const value = SWITCH.prevState.of(trace.events, row);
      const isIdle = SWITCH.prevTid.of(trace.events, row) === 0;
      const slot = 2 * (value & (RECENT_SLOTS - 1)) + Number(isIdle);
      if (value === ABSENT || recent[slot] === value) continue;
      recent[slot] = value;
      evidence.values.add(value);
      if (isIdle) evidence.ofIdle.add(value);
    }
  };
  visitRowsOf(trace, [SWITCH], visit, end);
  return evidence;
}

/** The idle task never sleeps, so if it leaves with S and nobody leaves with R, all is shifted. */
function isShifted({ values, ofIdle }: Evidence, [r, s, d]: number[]): boolean {
  return ofIdle.has(s) && values.has(d) && !values.has(r);
}

function chooseEncoding(trace: Trace, evidence: Evidence): [StateEncoding, guessed: boolean] {
  const { stateFormat, kernel, lttng } = trace.facts;
  if (isShifted(evidence, [0, 1, 2])) return [{ kind: 'off-by-one' }, false];
  const version = prevState.parseKernelVersion(kernel);
  const expected = version && prevState.encodingOfKernel(version, lttng);
  // With no idle task to tell by, a kernel of those versions that never records 0 has the fault.
  if (
    expected?.kind === 'off-by-one' &&
    evidence.values.has(2) &&
    evidence.ofIdle.size === 0 &&
    !evidence.values.has(0)
  ) {
    return [expected, false];
  }
  if (stateFormat) return [prevState.encodingOfFormat(stateFormat), false];

  const values = [...evidence.values].filter((value) => value >= 0);
  if (values.length === 0) return [prevState.MASK_ENCODING, false];
  const fits = (encoding: StateEncoding) =>
    values.every((value) => PLAUSIBLE.test(prevState.lettersOf(value, encoding)));
  if (expected && fits(expected)) return [expected, false];

  const raw = [4096, 2048, 1024, 512].map(prevState.rawEncoding);
  // 64 is an exit on old kernels and a parked thread on new ones, which also show I, R+ or Z.
  const looksOld = values.includes(64) && [16, 32, 128, 256].every((bit) => !values.includes(bit));
  const candidates: StateEncoding[] = [
    ...(looksOld ? [] : [prevState.MASK_ENCODING]),
    ...raw,
    prevState.RENUMBERED_RAW_ENCODING,
    { kind: 'index' },
  ];
  const encoding = candidates.find(fits) ?? expected ?? prevState.MASK_ENCODING;
  return [encoding, values.some((value) => value > 2)];
}

function stateOfLetters(letters: string): State {
  if (letters === prevState.IDLE_OR_PREEMPTED) return State.Unknown;
  if (letters.startsWith('R') || letters.endsWith('+')) return State.Preempted;
  if (/[XZx]/.test(letters)) return State.Dead;
  // A lone W or K is how old versions of trace-cmd and perf print I.
  if (/[IPN]|^[WK]$/.test(letters)) return State.Idle;
  if (letters.includes('D')) return State.Uninterruptible;
  if (letters.includes('S')) return State.Sleeping;
  return /[Tt]/.test(letters) ? State.Stopped : State.Unknown;
}

/** Turns what a trace holds as `prev_state` into the kernel's letters and our state. */
export class StateDecoder {
  readonly exits: Exit[] = [];
  readonly encoding: StateEncoding;
  /** The file does not say which encoding its numbers have, and it matters. */
  readonly guessed: boolean;
  /** The kernel printed each state as its neighbour. */
  readonly shiftedLetters: boolean;
  /** For perf's switch records, which tell only whether the task was still runnable. */
  readonly recordExits: [asleep: Exit, preempted: Exit];
  private readonly byValue = new Map<number, Exit>();
  /** In front of the map, since each switch asks. */
  private readonly recentValues = new Float64Array(RECENT_SLOTS).fill(NaN);
  private readonly recentExits = new Uint32Array(RECENT_SLOTS);
  private readonly pluginOnMaskKernel: boolean;
  /** The kernel printed a state's index as if it were bits, so that Z came out as D|T. */
  private readonly indexLetters: boolean;

  constructor(private readonly trace: Trace) {
    const evidence = gatherEvidence(trace);
    const printed = (letters: string) => ~trace.strings.intern(letters);
    [this.encoding, this.guessed] = chooseEncoding(trace, evidence);
    this.shiftedLetters = isShifted(evidence, ['R', 'S', 'D'].map(printed));
    this.indexLetters = ['S|D', 'S|T', 'D|T', 'S|D|T'].some((letters) =>
      evidence.values.has(printed(letters)),
    );
    this.pluginOnMaskKernel = !!trace.facts.pluginStates && evidence.values.has(printed('W'));
    this.recordExits = [this.add('?', State.Sleeping), this.add('R', State.Preempted)];
  }

  decode(value: number): Exit {
    const slot = value & (RECENT_SLOTS - 1);
    if (this.recentValues[slot] !== value) {
      this.recentValues[slot] = value;
      this.recentExits[slot] = this.lookUp(value).index;
    }
    return this.exits[this.recentExits[slot]];
  }

  private lookUp(value: number): Exit {
    let exit = this.byValue.get(value);
    if (!exit) {
      const letters = this.lettersOf(value);
      // The plugin that prints I as W prints a parked thread as x.
      const isParked = this.pluginOnMaskKernel && letters === 'x';
      exit = this.add(letters, isParked ? State.Idle : stateOfLetters(letters));
      this.byValue.set(value, exit);
    }
    return exit;
  }

  private lettersOf(value: number): string {
    if (value === ABSENT) return prevState.UNKNOWN_LETTERS;
    if (value >= 0) return prevState.lettersOf(value, this.encoding);
    const printed = this.trace.strings.get(~value) ?? prevState.UNKNOWN_LETTERS;
    if (this.indexLetters && /^[SDTt](\|[DT])*$/.test(printed)) {
      const index = printed
        .split('|')
        .reduce((sum, letter) => sum + 2 ** 'SDTt'.indexOf(letter), 0);
      return prevState.lettersOf(index, { kind: 'index' });
    }
    if (!this.shiftedLetters) return printed;
    if (printed === 'R+') return prevState.IDLE_OR_PREEMPTED;
    return KERNEL_LETTERS[KERNEL_LETTERS.indexOf(printed) - 1] ?? prevState.UNKNOWN_LETTERS;
  }

  private add(letters: string, state: State): Exit {
    const known = this.exits.find((exit) => exit.letters === letters && exit.state === state);
    if (known) return known;
    const exit = { index: this.exits.length, letters, state, isPlainR: letters === 'R' };
    this.exits.push(exit);
    return exit;
  }
}
