import type { Session } from '../input/session';
import { eventPlan } from './event-plan';
import { metricPlan } from './metric-plan';

export interface Plan {
  /** One list that starves nothing. It is empty if no event can count. */
  events: string;
  command: string;
  /** The smallest share in it, and one that no list can exceed. */
  smallestShare: number;
  shareAtMost: number;
  /** No better list was found than the one that was typed. */
  unchanged: boolean;
  changes: string[];
  /** Lists in each of which everything counts all the time. */
  runs: string[];
  runCommands: string[];
  /** No plan that keeps the groups whole has fewer runs. */
  runsAtLeast: number;
  runChanges: string[];
  /** Events and metrics that cannot count on this machine at all. */
  leftOut: string[];
  /** What its shares take for granted. */
  assumptions: string[];
  /** It has events of other PMUs, to which its shares do not apply. */
  hasUnmodelled: boolean;
  /** For a command with metrics. */
  metrics?: {
    /** A sentence on what becomes of the metrics in the one run. */
    verdict: string;
    /** The metrics of each run. */
    runs: string[][];
    /** Those that need more counters than there are, and one further run that multiplexes them. */
    tooLarge?: { names: string[]; command: string; smallestShare: number };
  };
  /** Present where turning the NMI watchdog off helps. */
  watchdogAdvice?: string;
}

export function planFor(session: Session): Plan {
  return session.metrics.length > 0 ? metricPlan(session) : eventPlan(session);
}
