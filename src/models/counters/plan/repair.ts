import { isSlots, topdownMetricOf } from '../cpu/pmu';
import type { NamedEvent } from '../input/resolve';
import type { EventItem } from '../input/session';
import { isTopdown } from '../predict/perf-groups';
import { Reasons } from '../predict/reasons';
import { Capacity } from './capacity';
import { fewestGroups } from './fewest-groups';
import type { Trial } from './trial';
import {
  eventWithout,
  groupWithout,
  inTypedOrder,
  itemOf,
  itemWithout,
  merged,
  nameOf,
  NO_GROUP,
  type Unit,
  unitOf,
} from './unit';

const SPLIT_WORK = 60_000;

export interface Repaired {
  units: Unit[];
  /** The units, with each group that was split as its single events: what any plan must place. */
  atoms: Unit[];
  /** Events that cannot count on this machine at all. */
  leftOut: { name: string; why: string }[];
  splitGroups: number;
  changes: string[];
}

/** Turns what was typed into units that can each run, changing as little as it can. */
class Repair implements Repaired {
  readonly units: Unit[] = [];
  readonly atoms: Unit[] = [];
  readonly leftOut: Repaired['leftOut'] = [];
  readonly changes: string[] = [];
  splitGroups = 0;
  private readonly hasBudget: () => boolean;

  constructor(private readonly trial: Trial) {
    this.hasBudget = trial.budget(SPLIT_WORK);
    for (const item of this.gathered(trial.session.lists.flat())) {
      if (this.runsWhole(item)) this.keep(item);
      else this.mend(item);
    }
  }

  /** The event on the PMU that has topdown metrics, if one has. */
  private onTopdownPmu(event: NamedEvent) {
    const { pmus } = this.trial.session.machine;
    const home = Math.max(
      0,
      pmus.findIndex(({ topdown }) => topdown),
    );
    return { meaning: event.meanings[home], pmu: pmus[home] };
  }

  private isSlots(event: NamedEvent): boolean {
    const { meaning, pmu } = this.onTopdownPmu(event);
    return isSlots(meaning, pmu);
  }

  private metricOf(event: NamedEvent): number | undefined {
    const { meaning, pmu } = this.onTopdownPmu(event);
    return topdownMetricOf(meaning, pmu);
  }

  /** Lone topdown events become the group that perf makes of them. */
  private gathered(items: EventItem[]): EventItem[] {
    const lone = items.filter(({ members: [event], group }) => {
      const { meaning, pmu } = this.onTopdownPmu(event);
      return !group && (isTopdown(event, meaning, pmu) || this.metricOf(event) !== undefined);
    });
    if (lone.length < 2) return items;
    const members = this.slotsFirst(lone.map((item) => item.members[0]));
    return items.flatMap((item) =>
      item === lone[0] ? { members, group: NO_GROUP } : lone.includes(item) ? [] : item,
    );
  }

  private slotsFirst(events: NamedEvent[]): NamedEvent[] {
    return events.toSorted((a, b) => Number(this.isSlots(b)) - Number(this.isSlots(a)));
  }

  /** Whether it opens as one group and counts, were it neither weak, pinned nor exclusive. */
  private runsWhole(item: EventItem): boolean {
    const [leader, ...others] = item.members;
    const members = [eventWithout(leader, 'De'), ...others];
    return this.trial.allCount([{ members, group: groupWithout(item.group, 'DeW') }]);
  }

  private keep(item: EventItem): void {
    let unit = unitOf(item, this.trial);
    // perf moves slots to the front, and leaves the flag on an event that no longer leads.
    if (unit.flags && unit.leadsWithSlots && !this.isSlots(item.members[0])) {
      const members = this.slotsFirst(item.members).map((event) => eventWithout(event, 'De'));
      const modifiers = groupWithout(item.group, 'De').modifiers + unit.flags;
      unit = unitOf({ members, group: { name: item.group?.name ?? '', modifiers } }, this.trial);
    }
    this.units.push(unit);
    this.atoms.push(unit);
  }

  private mend(typed: EventItem): void {
    const members = typed.members.map((event) => this.onOneHalf(event));
    const item = this.withSlots(this.countable({ ...typed, members }));
    if (item.members.length === 0) return;
    if (this.runsWhole(item)) return this.keep(item);

    const atoms = this.atomsOf(itemWithout(item, 'DeW'));
    this.atoms.push(...atoms);
    this.splitGroups++;
    const isBrokenByPerf = this.trial
      .simulate([typed])
      .runs.some(({ groups }) => groups.some(({ brokenBy }) => brokenBy));
    const parts = isBrokenByPerf ? atoms : this.split(atoms);
    this.units.push(...parts);
    const flags = (item.members[0].modifiers + (item.group?.modifiers ?? '')).match(/[DeW]/g);
    const how = isBrokenByPerf
      ? 'its events go alone, as perf has them'
      : `it is split in ${parts.length}`;
    const dropped = flags ? `, without :${[...new Set(flags)].join('')}` : '';
    this.changes.push(`${nameOf(typed)} cannot run whole, so ${how}${dropped}.`);
  }

  /** Without the members and modifiers that the kernel refuses wherever they stand. */
  private countable(typed: EventItem): EventItem {
    let { group } = typed;
    const opens = (event: NamedEvent) => this.refusal(event, group) === undefined;
    if (group?.modifiers.includes('p') && !typed.members.every(opens)) {
      group = groupWithout(group, 'p');
      this.changes.push(`${nameOf(typed)} loses :p, with which the kernel refuses it.`);
    }
    const members = typed.members.flatMap((event, at) => {
      const imprecise = eventWithout(event, 'p');
      const why = this.refusal(imprecise, group);
      if (why !== undefined) {
        this.leftOut.push({ name: event.typed, why });
        return [];
      }
      const opening = opens(event) ? event : imprecise;
      if (opening !== event)
        this.changes.push(`${event.typed} loses :p: ${this.refusal(event, group)}.`);
      if (at === 0 || !/[De]/.test(event.modifiers)) return opening;
      this.changes.push(`${event.typed} loses the :D or :e that only a leader may have.`);
      return eventWithout(opening, 'De');
    });
    return { members, group };
  }

  /** For each PMU, why the event cannot count there even by itself. */
  private refusals(event: NamedEvent, group?: EventItem['group']): (string | undefined)[] {
    const members = [eventWithout(event, 'De')];
    if (this.metricOf(event) !== undefined) members.unshift(this.trial.newEvent('slots'));
    return this.trial.simulate([{ members, group: groupWithout(group, 'DeW') }]).runs.map((run) => {
      const [refusal] = run.groups.flatMap(({ refusals }) => refusals);
      if (refusal) return new Reasons(this.trial.session, run).refusal(refusal);
      return run.running[event.index] === 0 ? 'the watchdog leaves it no counter' : undefined;
    });
  }

  private refusal(event: NamedEvent, group: EventItem['group']): string | undefined {
    return this.refusals(event, group).find((why) => why !== undefined);
  }

  /** An event that one half of a hybrid refuses is named for the other. */
  private onOneHalf(event: NamedEvent): NamedEvent {
    if (!event.meanings[0] || !event.meanings[1]) return event;
    const refusals = this.refusals(eventWithout(event, 'p'));
    const half = refusals.indexOf(undefined);
    if (half < 0 || refusals[1 - half] === undefined) return event;
    const { pmus } = this.trial.session.machine;
    const terms = event.spelling.split('/').filter(Boolean).join();
    this.changes.push(
      `${event.typed} is opened on ${pmus[half].cores} only: on ${pmus[1 - half].cores}, ${refusals[1 - half]}.`,
    );
    const meanings = event.meanings.with(1 - half, undefined);
    return { ...event, spelling: `${pmus[half].name}/${terms}/`, meanings };
  }

  private withSlots(item: EventItem): EventItem {
    const metric = item.members.find((event) => this.metricOf(event) !== undefined);
    if (!metric || this.isSlots(item.members[0])) return item;
    const [first] = item.members;
    const members = this.slotsFirst(item.members.map((event) => eventWithout(event, 'De')));
    if (!this.isSlots(members[0])) members.unshift(this.trial.newEvent('slots'));
    this.changes.push(`slots leads ${metric.typed}, which opens in no other group.`);
    const { name, modifiers } = item.group ?? NO_GROUP;
    const moved = first.modifiers.match(/[De]/g)?.filter((flag) => !modifiers.includes(flag));
    return { members, group: { name, modifiers: modifiers + (moved?.join('') ?? '') } };
  }

  /** Each event by itself, except that metrics stay with a slots event. */
  private atomsOf({ members, group }: EventItem): Unit[] {
    const atoms: NamedEvent[][] = [];
    for (const event of members) {
      const metric = this.metricOf(event);
      const takesIt = (atom: NamedEvent[]) =>
        this.isSlots(atom[0]) && atom.every((other) => this.metricOf(other) !== metric);
      if (metric === undefined) atoms.push([event]);
      else if (!atoms.find(takesIt)?.push(event)) atoms.push([this.trial.newEvent('slots'), event]);
    }
    return atoms.map((atom) => unitOf(itemOf(atom, group?.modifiers ?? ''), this.trial));
  }

  private split(atoms: Unit[]): Unit[] {
    const capacity = new Capacity(this.trial.session.machine, atoms);
    const parts = fewestGroups(this.trial, atoms, capacity, this.hasBudget);
    return inTypedOrder(parts.map((part) => unitOf(merged(part), this.trial)));
  }
}

export function repair(trial: Trial): Repaired {
  return new Repair(trial);
}
