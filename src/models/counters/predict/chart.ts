import { ASSIGN_LIMITS } from '../../../base/assign-limits';
import { plural } from '../../../base/units';
import type { AssignScenario } from '../../../scenario/assign';
import { countersOf, eventOf } from '../assign/constraint';
import { NO_COUNTER } from '../assign/kernel';
import { gp, nameOfCounter, type Pmu } from '../cpu/pmu';
import type { Session } from '../input/session';
import { type Claim, countersHeld } from './claim';
import type { OpenGroup } from './open';
import { groupName, Reasons } from './reasons';
import type { Pass } from './rotation';
import { whyNoFit } from './shortage';
import type { PmuRun } from './simulate';
import { X86State } from './x86-state';

const MOST_TICKS = 128;

export interface Tick {
  /** For each row of the chart: the index of the event on it, WATCHDOG, or null. */
  cells: (number | null)[];
  /** The events of the group that did not go on, and ended the pass. */
  refused: number[];
  text: string;
  kernelFunction: string;
  /** The pass's last call of the assignment algorithm, on x86. */
  assign?: AssignScenario;
}

/** The repeating cycle of one PMU. */
export interface Chart {
  /** On a hybrid. */
  pmu?: string;
  /** The names of the counters. */
  rows: string[];
  /** The cycle's first ticks, or all of them. */
  ticks: Tick[];
  cycle: number;
}

interface Naming {
  pmu: Pmu;
  nameOf: (event: number) => string;
}

function scenarioOf(title: string, claims: readonly Claim[], state: X86State, naming: Naming) {
  const { pmu, nameOf } = naming;
  const { general } = pmu;
  const [fixed, metrics] = [32 - Math.clz32(pmu.fixedMask), pmu.topdown?.metrics];
  const fit = (text: string) => text.slice(0, ASSIGN_LIMITS.nameLength);
  return {
    version: 1,
    kind: 'assign',
    title: fit(title),
    counters: { general, fixed, ...(claims.some(({ metric }) => metric) && { metrics }) },
    maxGeneral: Math.max(0, state.gpmax(claims)),
    events: claims.slice(0, ASSIGN_LIMITS.events).map((claim) => {
      const name = nameOf(claim.event);
      return claim === state.withoutRegister
        ? { name: fit(`${name} (no register)`), general: [] }
        : eventOf(fit(name), claim.constraint);
    }),
  } satisfies AssignScenario;
}

class ChartMaker {
  private readonly naming: Naming;

  constructor(
    session: Session,
    private readonly run: PmuRun,
  ) {
    this.naming = { pmu: run.pmu, nameOf: new Reasons(session, run).nameOf };
  }

  chart(): Chart {
    const { pmu, ticks } = this.run;
    const counters = countersOf({ general: gp(0, pmu.general - 1), fixed: pmu.fixedMask });
    return {
      pmu: pmu.cores ? pmu.name : undefined,
      rows: counters.map((counter) => nameOfCounter(counter, pmu)),
      ticks: Array.from({ length: Math.min(ticks, MOST_TICKS) }, (_, at) =>
        this.tick(at, counters),
      ),
      cycle: ticks,
    };
  }

  private tick(number: number, counters: readonly number[]): Tick {
    const { rotation } = this.run;
    const { head, flexible, state } = rotation;
    const pass = rotation.tick();
    const stopper = pass.obstacle && flexible[(head + pass.placed) % flexible.length];
    const cells = counters.map(
      (row) => state.claims.find((claim) => countersHeld(claim).includes(row))?.event ?? null,
    );
    const offered = pass.obstacle === 'counters' && stopper ? stopper.claims : [];
    const searches = state instanceof X86State;
    const byFastPath = !stopper && searches && state.keptCounters;
    const adder = searches ? 'x86_schedule_events' : 'armpmu_add';
    const title = `Tick ${number} of a perf rotation${byFastPath ? ', were there no fast path' : ''}`;
    return {
      cells,
      refused: stopper?.claims.map(({ event }) => event) ?? [],
      text: stopper ? this.stopped(pass, flexible[head], stopper) : this.settled(),
      kernelFunction: offered.length > 0 ? adder : stopper ? 'group_can_go_on' : 'merge_sched_in',
      assign: searches
        ? scenarioOf(title, [...state.claims, ...offered], state, this.naming)
        : undefined,
    };
  }

  private settled(): string {
    const { flexible } = this.run.rotation;
    return flexible.length > 0
      ? 'Every flexible group is on, so nothing rotates.'
      : 'There is no flexible group, so nothing rotates.';
  }

  private stopped({ placed, obstacle }: Pass, head: OpenGroup, stopper: OpenGroup): string {
    const { rotation } = this.run;
    const { resident, state, flexible } = rotation;
    const claims = [...state.claims.slice(resident.length), ...stopper.claims];
    const why =
      obstacle === 'counters'
        ? whyNoFit({ ...this.naming, claims, resident }, placed > 0 ? 'the pass' : 'it')
        : obstacle === 'not-alone'
          ? 'it is exclusive, and others are on'
          : 'an exclusive group is on';
    const more = placed > 1 ? ` and the next ${placed - 1} go on` : ' goes on';
    const outcome =
      placed > 0
        ? `${groupName(head)}${more}, but ${groupName(stopper)} does not`
        : `${groupName(stopper)} does not go on`;
    const skipped = flexible.length - placed - 1;
    const after =
      skipped > 0 ? `; ${plural(skipped, 'later one is', 'later ones are')} not tried` : '';
    return `${outcome}: ${why}${after}.`;
  }
}

/** It takes the run's rotation through its cycle, so it comes after all else that reads the run. */
export function chartOf(session: Session, run: PmuRun): Chart {
  return new ChartMaker(session, run).chart();
}

/** By event index: the failed assignment behind a refused member or a pinned group that failed. */
export function failuresOf(session: Session, run: PmuRun): [number, AssignScenario][] {
  const { pmu, groups, rotation } = run;
  if (pmu.driver.placement !== 'search') return [];
  const naming = { pmu, nameOf: new Reasons(session, run).nameOf };
  const replay = (title: string, claims: readonly Claim[], fake: boolean) => {
    const state = new X86State(pmu, fake);
    const fresh = claims.map((claim) => ({ ...claim, counter: NO_COUNTER }));
    state.add(fresh);
    return scenarioOf(title, fresh, state, naming);
  };
  const failures = groups
    .flatMap(({ refusals }) => refusals)
    .flatMap(({ member: { event }, claims }): [number, AssignScenario][] =>
      claims
        ? [[event.index, replay(`Validating the group with ${event.typed}`, claims, true)]]
        : [],
    );
  const { pinned, pinnedPass, resident } = rotation;
  if (pinnedPass.obstacle !== 'counters') return failures;
  const { claims } = pinned[pinnedPass.placed];
  return [
    ...failures,
    [claims[0].event, replay('The pinned groups', [...resident, ...claims], false)],
  ];
}
