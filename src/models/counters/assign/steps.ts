import { ASSIGN_LIMITS } from '../../../base/assign-limits';
import { counterList, counterName, FIRST_FIXED } from '../../../base/counter-names';
import { formatCount, plural } from '../../../base/units';
import { countersOf } from './constraint';
import { NO_COUNTER, visitOrder } from './kernel';
import { type Listener, type Outcome, type Problem, search } from './problem';

export type StepKind =
  'start' | 'try' | 'place' | 'save' | 'drop' | 'fail' | 'restore' | 'success' | 'failure';

export interface SavedState {
  event: number;
  counter: number;
  generalCount: number;
}

/** The search after one action. Events go by list position, counters by the kernel's numbers. */
export interface AssignStep {
  kind: StepKind;
  event: number | null;
  /** The counter that the event takes, gives up or is refused. */
  counter: number | null;
  /** The event's counters that it cannot have: taken, or tried before a restore. */
  barred: number[];
  /** In a try, the free counters that it picks from. */
  open: number[];
  /** Each event's counter, or NO_COUNTER. */
  held: readonly number[];
  stack: readonly SavedState[];
  /** nr_gp */
  generalCount: number;
  text: string;
  fn: string;
}

const FIND_COUNTER = '__perf_sched_find_counter';
const FUNCTIONS: Record<StepKind, string> = {
  start: 'perf_sched_init',
  try: FIND_COUNTER,
  place: FIND_COUNTER,
  fail: FIND_COUNTER,
  save: 'perf_sched_save_state',
  drop: 'perf_sched_save_state',
  restore: 'perf_sched_restore_state',
  success: 'perf_assign_events',
  failure: 'perf_assign_events',
};

const isOrAre = (counters: number[]) =>
  `${counterList(counters)} ${counters.length > 1 ? 'are' : 'is'}`;

/** Listens to the search, and puts each action into words. */
class Narrator implements Listener {
  readonly steps: AssignStep[] = [];
  private readonly order: number[];
  private held: number[];
  private stack: SavedState[] = [];
  private generalCount = 0;
  private barred: number[] = [];
  private open: number[] = [];
  private start = 0;

  constructor(private readonly problem: Problem) {
    this.order = visitOrder(problem.constraints);
    this.held = problem.constraints.map(() => NO_COUNTER);
    const text = 'Events are visited by rising weight: the fewer counters allowed, the earlier.';
    this.add('start', null, null, text);
  }

  look(event: number, start: number): void {
    const constraint = this.problem.constraints[event];
    const allowed = countersOf(constraint);
    const fixed = allowed.filter((counter) => counter >= FIRST_FIXED);
    // With a fixed counter free, the kernel never looks at the general ones.
    const scanned = fixed.some((counter) => !this.isTaken(event, counter)) ? fixed : allowed;
    const taken = scanned.filter((counter) => counter >= start && this.isTaken(event, counter));
    this.start = start;
    this.barred = [...allowed.filter((counter) => counter < start), ...taken];
    this.open = scanned.filter((counter) => !this.barred.includes(counter));
    const may =
      start > 0
        ? `looks again, above ${counterName(start - 1)}`
        : `may use ${counterList(allowed) || 'no counter'}`;
    const half = constraint.pair ? ', with the next counter up' : '';
    const busy = `; ${isOrAre(taken)} ${constraint.pair ? 'ruled out' : 'taken'}`;
    this.add('try', event, null, `${this.name(event)} ${may}${half}${taken.length ? busy : ''}.`);
  }

  place(event: number, counter: number, generalCount: number): void {
    const { pair, general } = this.problem.constraints[event];
    this.held = this.held.with(event, counter);
    this.generalCount = generalCount;
    let why = ', its lowest free counter';
    if (counter >= FIRST_FIXED) why = general === 0 ? '' : ': fixed counters come first';
    else if (pair) why = `, and ${counterName(counter + 1)} for its other half`;
    else if (this.start > 0) why = ' instead, and counts in nr_gp once more';
    this.add('place', event, counter, `${this.name(event)} takes ${counterName(counter)}${why}.`);
  }

  save(event: number, kept: boolean): void {
    const counter = this.held[event];
    if (kept) this.stack = [...this.stack, { event, counter, generalCount: this.generalCount }];
    const text = kept
      ? 'so this state is saved: the choice can be taken back'
      : 'but the stack is full: the state is dropped and the choice is final';
    this.barred = [];
    this.add(
      kept ? 'save' : 'drop',
      event,
      counter,
      `${this.name(event)} has the overlap flag, ${text}.`,
    );
  }

  fail(event: number, refused: number): void {
    const name = this.name(event);
    if (refused === NO_COUNTER) {
      const where = this.start > 0 ? ` above ${counterName(this.start - 1)}` : '';
      return this.add('fail', event, null, `${name} has no free counter${where}: a dead end.`);
    }
    const text = `${counterName(refused)} is free, but nr_gp has reached the gpmax of ${this.problem.gpmax}, so ${name} is refused.`;
    this.add('fail', event, refused, text);
  }

  restore(event: number, counter: number, generalCount: number): void {
    const undone = this.order.slice(this.order.indexOf(event));
    const later = undone.filter((other) => this.held[other] !== NO_COUNTER).length - 1;
    this.held = this.held.map((held, other) => (undone.includes(other) ? NO_COUNTER : held));
    this.stack = this.stack.slice(0, -1);
    this.generalCount = generalCount;
    this.barred = [];
    const also =
      later > 0
        ? `, and ${plural(later, 'later placement is', 'later placements are')} undone`
        : '';
    const text = `Backtrack to the last saved state: ${this.name(event)} gives up ${counterName(counter)}${also}.`;
    this.add('restore', event, counter, text);
  }

  finish({ counters, cutShort }: Outcome): void {
    this.barred = [];
    if (counters) return this.add('success', null, null, 'Every event has a counter.');
    const text = cutShort
      ? `The search is stopped here, after ${formatCount(ASSIGN_LIMITS.tries)} tries; the kernel would go on.`
      : 'No saved state is left to go back to, so the whole assignment fails.';
    this.add('failure', null, null, text);
  }

  private name(event: number): string {
    return this.problem.names[event];
  }

  private isTaken(event: number, counter: number): boolean {
    const { constraints } = this.problem;
    const top = (who: number, low: number) =>
      constraints[who].pair && low < FIRST_FIXED ? low + 1 : low;
    return this.held.some(
      (held, other) =>
        held !== NO_COUNTER && held <= top(event, counter) && counter <= top(other, held),
    );
  }

  private add(kind: StepKind, event: number | null, counter: number | null, text: string): void {
    const { barred, held, stack, generalCount } = this;
    const open = kind === 'try' ? this.open : [];
    const fn = FUNCTIONS[kind];
    this.steps.push({ kind, event, counter, barred, open, held, stack, generalCount, text, fn });
  }
}

export function stepsOf(problem: Problem): AssignStep[] {
  const narrator = new Narrator(problem);
  narrator.finish(search(problem, narrator));
  return narrator.steps;
}

/** The furthest that a search got: its success, or the first of its deepest dead ends. */
export function endOf(steps: readonly AssignStep[]): AssignStep {
  const placed = ({ held }: AssignStep) => held.filter((counter) => counter !== NO_COUNTER).length;
  const ends = steps.filter(({ kind }) => kind === 'success' || kind === 'fail');
  return ends.reduce((best, end) => (placed(end) > placed(best) ? end : best));
}
