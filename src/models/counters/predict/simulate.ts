import type { Machine } from '../cpu/machine';
import type { Pmu } from '../cpu/pmu';
import type { EventItem } from '../input/session';
import { openAll, type OpenGroup, type Refusal, type Target } from './open';
import { perfGroups } from './perf-groups';
import { Rotation } from './rotation';

export interface Setting {
  machine: Machine;
  command: Target;
}

/** What becomes of the events on one PMU. */
export interface PmuRun {
  pmu: Pmu;
  groups: OpenGroup[];
  /** It stands at the start of its cycle. */
  rotation: Rotation;
  ticks: number;
  /** False if the rotation was cut off before it repeated itself. */
  exact: boolean;
  /** For each group, in how many of the ticks it is on the PMU. */
  ticksOn: Map<OpenGroup, number>;
  /** By event index, the share that perf prints. */
  running: number[];
  abort?: Refusal;
}

export interface Simulation {
  runs: PmuRun[];
  abort?: Refusal;
  /** By event index, the share that perf prints, on the PMU where it is least. */
  running: number[];
}

export const roundShare = (share: number) => Math.round(share * 1e4) / 1e4;

function runOn(lists: readonly (readonly EventItem[])[], setting: Setting, index: number): PmuRun {
  const { machine, command } = setting;
  const pmu = machine.pmus[index];
  const typed = lists.flatMap((list) => perfGroups(list, pmu, index));
  const { groups, abort } = openAll(typed, pmu, command);
  const { watchdog } = machine;
  const rotation = new Rotation(groups, pmu, { watchdog, systemWide: command.systemWide });
  const { ticks, exact, ticksOn: turns } = rotation.settle();

  const ticksOn = new Map(rotation.flexible.map((group, at) => [group, turns[at]]));
  for (const [at, group] of rotation.pinned.entries()) {
    ticksOn.set(group, at < rotation.pinnedPass.placed ? ticks : 0);
  }
  const running: number[] = [];
  for (const group of groups) {
    const share = group.refusals.length > 0 ? 0 : (ticksOn.get(group) ?? ticks) / ticks;
    for (const { event } of group.members) running[event.index] = share;
    for (const { member } of group.refusals) running[member.event.index] = 0;
  }
  return { pmu, groups, rotation, ticks, exact, ticksOn, running, abort };
}

/** Opens and runs the events, from perf's regrouping to the kernel's rotation. */
export function simulate(lists: readonly (readonly EventItem[])[], setting: Setting): Simulation {
  const runs = setting.machine.pmus.map((_, index) => runOn(lists, setting, index));
  const abort = runs.find((run) => run.abort)?.abort;
  const running: number[] = [];
  for (const list of lists) {
    for (const item of list) {
      for (const event of item.members) {
        running[event.index] = abort
          ? 0
          : Math.min(...runs.map((run) => run.running[event.index] ?? 1));
      }
    }
  }
  return { runs, abort, running };
}
