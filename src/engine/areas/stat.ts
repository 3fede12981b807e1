import { isInputError } from '../../base/input-error';
import { bitCount } from '../../models/counters/assign/constraint';
import { CPUS } from '../../models/counters/cpu/cpu-list';
import { loadMachine } from '../../models/counters/cpu/machine';
import { glossaryOf } from '../../models/counters/glossary/glossary';
import { type Span, SpanError } from '../../models/counters/input/located';
import { readSession } from '../../models/counters/input/session';
import { compare, type Comparison } from '../../models/counters/observed/compare';
import { type Plan, planFor } from '../../models/counters/plan/plan';
import { type Chart, chartOf, failuresOf } from '../../models/counters/predict/chart';
import { type Prediction, predictionOf } from '../../models/counters/predict/prediction';
import { simulate } from '../../models/counters/predict/simulate';
import type { AssignScenario } from '../../scenario/assign';
import { parseWith } from '../../scenario/parse';
import { type StatScenario, statSchema } from '../../scenario/stat';

export {
  absorb,
  absorbPaste,
  kindsOfText,
  printedEvents,
  withCpu,
} from '../../models/counters/absorb';
export { withName } from '../../models/counters/input/add-name';

export interface StatResult extends Prediction {
  observed?: Comparison;
}

async function sessionOf(unchecked: StatScenario) {
  const scenario = parseWith(statSchema, unchecked);
  return readSession(scenario.events, await loadMachine(scenario));
}

async function predict(scenario: StatScenario) {
  const session = await sessionOf(scenario);
  const simulation = simulate(session.lists, session);
  return { session, simulation, prediction: predictionOf(session, simulation) };
}

/** What `perfloupe run` prints. */
export async function run(scenario: StatScenario): Promise<StatResult> {
  const { session, prediction } = await predict(scenario);
  const observed = await compare(scenario, session, prediction);
  return { ...prediction, ...(observed && { observed }) };
}

export async function plan(scenario: StatScenario): Promise<Plan> {
  return planFor(await sessionOf(scenario));
}

export interface Explanation extends StatResult {
  chart: Chart;
  /** The command names no event or metric, so perf chooses them. */
  usesDefaults: boolean;
  /** By event index: an assignment that failed, for the stepper. */
  failures: Record<number, AssignScenario>;
  /** Why the pasted output could not be read. */
  observedProblem?: string;
}

export interface Problem {
  message: string;
  span?: Span;
  /** Each could replace the text of the span. */
  suggestions: string[];
}

/** All that the view shows but the plan, or what is wrong with the command and where. */
export async function explain(
  scenario: StatScenario,
): Promise<{ explanation: Explanation } | { problem: Problem }> {
  try {
    const { session, simulation, prediction } = await predict(scenario);
    const { runs } = simulation;
    const failures = Object.fromEntries(runs.toReversed().flatMap((r) => failuresOf(session, r)));
    const chart = chartOf(session, runs.find(({ rotation }) => rotation.offers > 0) ?? runs[0]);
    const comparison = await compare(scenario, session, prediction).then(
      (observed) => ({ observed }),
      (error: unknown) => ({ observedProblem: problemOf(error).message }),
    );
    return {
      explanation: {
        ...prediction,
        chart,
        failures,
        usesDefaults: session.usesDefaults,
        ...comparison,
      },
    };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

function problemOf(error: unknown): Problem {
  if (!isInputError(error)) throw error;
  const { span, suggestions = [] } = error instanceof SpanError ? error : {};
  return { message: error.message, span, suggestions };
}

export function cpuChoices() {
  return CPUS.map(({ id, title, model }) => ({ id, title, vendor: model.driver.vendor }));
}

/** What the view says of the machine, and the names that it completes. */
export async function describeMachine(
  cpuName: string,
  smt: boolean,
  guest?: boolean,
  counters?: StatScenario['counters'],
  extraEvents?: StatScenario['extraEvents'],
) {
  const machine = await loadMachine({
    cpu: cpuName,
    smt,
    watchdog: true,
    guest,
    counters,
    extraEvents,
  });
  const { cpu, pmus, assumesCounters } = machine;
  const [{ general, fixedMask, htBug, topdown, driver }] = pmus;
  return {
    id: cpu.id,
    general,
    fixed: bitCount(fixedMask),
    mostFixed: bitCount(cpu.model.fixedMask),
    fixedName: driver.fixedName,
    htBug,
    hasTopdown: topdown !== undefined,
    assumesCounters,
    glossary: glossaryOf(machine),
  };
}
