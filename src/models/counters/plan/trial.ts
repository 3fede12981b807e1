import { group } from 'd3';
import type { NamedEvent } from '../input/resolve';
import { addedEvent, type EventItem, type Session } from '../input/session';
import type { Claim } from '../predict/claim';
import { isTopdown, perfGroups } from '../predict/perf-groups';
import { simulate, type Simulation } from '../predict/simulate';
import { OpenItems } from './open-items';

/** Opening an event costs about as much as offering this many groups to the PMU. */
const WORK_PER_EVENT = 6;

const workOfOpening = (items: readonly EventItem[]) =>
  items.reduce((work, { members }) => work + WORK_PER_EVENT * (members.length + 1), 0);

/** Tries event lists on the kernel's algorithm, and counts the work, so that no clock is needed. */
export class Trial {
  work = 0;
  private nextIndex: number;
  private readonly dummies = new Map<number, NamedEvent>();
  private readonly openItems: OpenItems;

  private readonly signatures = new Map<string, string>();
  /** For each value of an extra register, the events that have it. */
  private readonly sharers: Map<bigint, unknown[]>;

  constructor(readonly session: Session) {
    this.nextIndex = session.events.length;
    this.openItems = new OpenItems(session);
    const values = session.events.flatMap(({ meanings }) => [
      ...new Set(meanings.flatMap((meaning) => meaning?.config1 ?? [])),
    ]);
    this.sharers = group(values, (value) => value);
  }

  /** A short name that is equal for claims that the kernel cannot tell apart, and empty for none. */
  signatureOf(claims: readonly Claim[]): string {
    const described = claims
      .map(({ pmu, constraint: { general, fixed }, corrupts, register, movable, value }) => {
        const isShared = (this.sharers.get(value)?.length ?? 0) > 1;
        return [pmu.name, general, fixed, corrupts, register, movable, isShared && value].join();
      })
      .join(' ');
    if (described && !this.signatures.has(described))
      this.signatures.set(described, String(this.signatures.size));
    return this.signatures.get(described) ?? '';
  }

  newEvent(name: string): NamedEvent {
    return addedEvent(name, this.nextIndex++, this.session.machine);
  }

  /** Tells whether less than `work` has been done since now. */
  budget(work: number): () => boolean {
    const end = this.work + work;
    return () => this.work < end;
  }

  simulate(items: readonly EventItem[]): Simulation {
    const simulation = simulate([items], this.session);
    for (const { rotation } of simulation.runs) this.work += rotation.offers;
    this.work += workOfOpening(items);
    return simulation;
  }

  /** The share of each event of the list, as it stands. */
  shares(items: readonly EventItem[]): number[] {
    const known = this.openItems.sharesOf(items);
    if (known) this.work += known.offers + workOfOpening(items);
    return (known ?? this.simulate(items)).running.filter(() => true);
  }

  allCount(items: readonly EventItem[]): boolean {
    return this.shares(items).every((share) => share === 1);
  }

  /** perf gathers lone topdown events. Where that would undo the plan, each gets a partner. */
  protect(items: EventItem[]): EventItem[] {
    const { pmus } = this.session.machine;
    const index = pmus.findIndex(({ topdown }) => topdown);
    const isExposed = ({ members }: EventItem) =>
      members.length === 1 && isTopdown(members[0], members[0].meanings[index], pmus[index]);
    if (index < 0 || !items.some(isExposed)) return items;
    const sizes = (list: EventItem[]) => perfGroups(list, pmus[index], index).map((g) => g.length);
    if (sizes(items).join() === items.flatMap((item) => sizes([item])).join()) return items;
    return items.map((item) => {
      if (!isExposed(item)) return item;
      const [event] = item.members;
      const dummy = this.dummies.get(event.index) ?? this.newEvent('dummy');
      this.dummies.set(event.index, dummy);
      return { members: [event, dummy], group: item.group ?? { name: '', modifiers: '' } };
    });
  }
}
