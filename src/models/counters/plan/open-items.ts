import { NO_COUNTER } from '../assign/kernel';
import type { EventItem } from '../input/session';
import { openAll, type OpenGroup } from '../predict/open';
import { homeOf, perfGroups } from '../predict/perf-groups';
import { Rotation } from '../predict/rotation';
import type { Setting } from '../predict/simulate';

/** What an item opens on one PMU, whatever else is in the list. */
interface OpenItem {
  group: OpenGroup;
  /** The extra register that each claim starts with. */
  registers: number[];
}

export interface Shares {
  /** By event index, on the PMU where it is least. */
  running: number[];
  offers: number;
}

/**
 * Gives the shares that `simulate` gives, but opens each item only once: a search tries the same
 * items in thousands of lists.
 */
export class OpenItems {
  /** For each PMU. Null marks an item whose fate depends on the rest of the list. */
  private readonly opened = new WeakMap<EventItem, (OpenItem | undefined)[] | null>();

  constructor(private readonly setting: Setting) {}

  /** Undefined if perf would regroup the list, or the kernel refuse a part of it. */
  sharesOf(items: readonly EventItem[]): Shares | undefined {
    const { machine, command } = this.setting;
    const settings = { watchdog: machine.watchdog, systemWide: command.systemWide };
    const shares: Shares = { running: [], offers: 0 };
    for (let index = 0; index < machine.pmus.length; index++) {
      const here = this.freshOn(index, items);
      if (!here) return undefined;
      const rotation = new Rotation(
        here.map(({ group }) => group),
        machine.pmus[index],
        settings,
      );
      addShares(shares, here, rotation);
    }
    return shares;
  }

  private freshOn(pmuIndex: number, items: readonly EventItem[]): OpenItem[] | undefined {
    const here: OpenItem[] = [];
    for (let at = 0; at < items.length; at++) {
      let opened = this.opened.get(items[at]);
      if (opened === undefined) this.opened.set(items[at], (opened = this.open(items[at])));
      if (opened === null) return undefined;
      const item = opened[pmuIndex];
      if (item) here.push(forgetful(item));
    }
    return here;
  }

  private open(item: EventItem): (OpenItem | undefined)[] | null {
    const { machine, command } = this.setting;
    const opened: (OpenItem | undefined)[] = [];
    for (const [index, pmu] of machine.pmus.entries()) {
      const group = openAll(perfGroups([item], pmu, index), pmu, command).groups.at(0);
      if (group && (group.refusals.length > 0 || group.brokenBy)) return null;
      // A lone topdown event makes perf regroup the whole list.
      if (item.members.length === 1 && group?.members[0].topdown) return null;
      const atHome = item.members.filter((event) => homeOf(item, event) === index);
      if (!atHome.every((event) => group?.members.some((m) => m.event === event))) return null;
      opened.push(
        group && {
          group,
          registers: group.claims.map(({ register }) => register),
        },
      );
    }
    return opened;
  }
}

/** Takes from the claims what they remember of the last list. */
function forgetful(item: OpenItem): OpenItem {
  const { claims } = item.group;
  for (let at = 0; at < claims.length; at++) {
    claims[at].counter = NO_COUNTER;
    claims[at].register = item.registers[at];
  }
  return item;
}

function addShares(shares: Shares, items: readonly OpenItem[], rotation: Rotation): void {
  const { ticks, ticksOn } = rotation.settle();
  let pinned = 0;
  let flexible = 0;
  for (let at = 0; at < items.length; at++) {
    const { group } = items[at];
    let share = 1;
    if (group === rotation.pinned[pinned]) share = Number(pinned++ < rotation.pinnedPass.placed);
    else if (group === rotation.flexible[flexible]) share = ticksOn[flexible++] / ticks;
    for (const { event } of group.members) {
      shares.running[event.index] = Math.min(share, shares.running[event.index] ?? 1);
    }
  }
  shares.offers += rotation.offers;
}
