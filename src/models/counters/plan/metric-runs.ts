import { assemble, type EventItem, type Session } from '../input/session';
import { metricEvent } from '../metrics/metric-events';
import { expand } from '../metrics/expand';
import type { MetricRequest } from '../metrics/request';
import { claimOf } from '../predict/claim';
import { type Simulation, simulate } from '../predict/simulate';
import { Capacity, type Claiming } from './capacity';
import { pack } from './pack';
import type { Trial } from './trial';
import { inTypedOrder, type Unit } from './unit';

export type Word = MetricRequest['words'][number];

/** A metric, or an event or group of -e, that a run must hold whole. */
interface Part {
  word?: Word;
  unit?: Unit;
  /** What needs counters. Metrics that have an event in common have the same object for it. */
  needs: Claiming[];
}

export interface MetricRun {
  words: Word[];
  units: Unit[];
}

/** How many runs may be tried on the kernel's algorithm, beyond those of a first fit. */
const MOST_TRIALS = 400;

/** Ungrouped, perf opens each event once, however many of the metrics need it. */
export function pooled(words: Word[]): MetricRequest {
  return { words, grouped: false, merged: true, withThresholds: false };
}

export interface Attempt {
  session: Session;
  simulation: Simulation;
  /** The smallest share. */
  share: number;
}

export function attempt(base: Session, items: EventItem[], request: MetricRequest): Attempt {
  const session = assemble(base, [items], request.words.length > 0 ? [request] : []);
  const simulation = simulate(session.lists, session);
  return { session, simulation, share: session.fault ? 0 : Math.min(1, ...simulation.running) };
}

const contains = (outer: Part, inner: Part) =>
  inner.needs.every((need) => outer.needs.includes(need));

/** Packs whole metrics, which share their events, into runs in which everything counts all the time. */
export class MetricPacker {
  readonly capacity: Capacity;
  private readonly parts: Part[];
  private readonly events = new Map<string, Claiming>();
  private readonly tried = new Map<string, boolean>();

  /** Each of the words and units must count all the time by itself. */
  constructor(
    private readonly session: Session,
    private readonly trial: Trial,
    words: readonly Word[],
    units: readonly Unit[],
  ) {
    this.parts = [
      ...units.map((unit) => ({ unit, needs: [unit] })),
      ...words.map((word) => this.partOf(word)),
    ];
    this.capacity = new Capacity(session.machine, this.needsOf(this.parts));
  }

  fewestRuns(): MetricRun[] {
    const fits = (run: Part[]) => this.mayFit(run) && this.allCount(run);
    const { bins } = this.pack(fits, () => this.tried.size < MOST_TRIALS);
    const largest = new Set(bins.flat());
    for (const part of this.parts.filter((own) => !largest.has(own))) {
      const holdsIt = (run: Part[]) => contains({ needs: this.needsOf(run) }, part);
      const home = [...bins.filter(holdsIt), ...bins].find((run) => fits([...run, part]));
      if (home) home.push(part);
      else bins.push([part]);
    }
    const place = (run: Part[]) => Math.min(...run.map((part) => this.parts.indexOf(part)));
    return bins.sort((a, b) => place(a) - place(b)).map((run) => this.runOf(run));
  }

  /** No plan that keeps the metrics whole has fewer runs, whatever algorithm places the events. */
  runsAtLeast(): number {
    const { bins, fewest } = this.pack(
      (run) => this.mayFit(run),
      () => true,
    );
    return fewest ? bins.length : this.quickBound(this.largestParts());
  }

  private partOf(word: Word): Part {
    const { machine, command } = this.session;
    const names = expand(pooled([word]), machine, command).lists.flatMap(({ events }) => events);
    const needs = names.map((name) => {
      const key = `${name} ${word.modifiers}`;
      const claims = metricEvent(name, machine).meanings.flatMap((meaning, at) =>
        meaning ? claimOf(0, meaning, 0, machine.pmus[at]) : [],
      );
      const need = this.events.get(key) ?? { claims };
      this.events.set(key, need);
      return need;
    });
    return { word, needs: needs.filter(({ claims }) => claims.length > 0) };
  }

  /** Without the metrics whose events another has too: they come for free. */
  private largestParts(): Part[] {
    const bySize = this.parts.toSorted((a, b) => b.needs.length - a.needs.length);
    return bySize.filter((part, at) => !bySize.slice(0, at).some((other) => contains(other, part)));
  }

  private pack(fits: (run: Part[]) => boolean, hasBudget: () => boolean) {
    const parts = this.largestParts();
    return pack(parts, parts, { fits, atLeast: this.quickBound(parts), hasBudget });
  }

  /** Parts of which no two fit together need a run each. */
  private quickBound(parts: readonly Part[]): number {
    const rivals: Part[] = [];
    for (const part of parts)
      if (!rivals.some((other) => this.mayFit([part, other]))) rivals.push(part);
    return Math.max(rivals.length, Math.ceil(this.capacity.load));
  }

  private needsOf(parts: readonly Part[]): Claiming[] {
    const needs = new Set<Claiming>();
    for (const part of parts) for (const need of part.needs) needs.add(need);
    return [...needs];
  }

  private mayFit(run: readonly Part[]): boolean {
    return this.capacity.mayFit(this.needsOf(run));
  }

  private runOf(parts: readonly Part[]): MetricRun {
    const ordered = this.parts.filter((part) => parts.includes(part));
    const units = inTypedOrder(ordered.flatMap(({ unit }) => unit ?? []));
    return { words: ordered.flatMap(({ word }) => word ?? []), units };
  }

  private allCount(parts: readonly Part[]): boolean {
    const key = parts
      .map((part) => this.parts.indexOf(part))
      .sort((a, b) => a - b)
      .join();
    let counts = this.tried.get(key);
    if (counts === undefined) {
      const { words, units } = this.runOf(parts);
      // Beside a pooled metric, perf would drop the modifiers of another.
      const isUniform = new Set(words.map(({ modifiers }) => modifiers)).size <= 1;
      const items = this.trial.protect(units.map(({ plain }) => plain));
      counts = isUniform && attempt(this.session, items, pooled(words)).share === 1;
      this.tried.set(key, counts);
    }
    return counts;
  }
}
