import { KERNEL_SPACE, type Address, type Mapping, type Space, type Stacks } from '../trace/stacks';
import { lastAtMost } from './symbol-list';

/** Ancestors to search. A loop is possible, since pids are used again. */
const MAX_GENERATIONS = 64;
const PAGE_BYTES = 1 << 16;

/** What an address lay in, and for which time that holds. */
export interface Placement {
  mapping: Mapping | undefined;
  fromNs: number;
  toNs: number;
}

interface Process {
  mappings: Mapping[];
  /** Those that touch a page, oldest first. Stacks repeat, so they are kept. */
  byPage: Map<number, Mapping[]>;
  resetTimes: number[];
  parents: (Space | undefined)[];
}

/** Which file each process had mapped where, over time. */
export class AddressSpaces {
  private readonly processes = new Map<Space, Process>();

  constructor({ mappings, resets }: Pick<Stacks, 'mappings' | 'resets'>) {
    for (const mapping of mappings) this.process(mapping.space).mappings.push(mapping);
    for (const { space, time, parent } of resets.toSorted((a, b) => a.time - b.time)) {
      this.process(space).resetTimes.push(time);
      this.process(space).parents.push(parent);
    }
  }

  mappingsOf(space: Space): readonly Mapping[] {
    return this.process(space).mappings;
  }

  place(space: Space, address: Address, ns: number, generation = 0): Placement {
    const process = this.process(space);
    const { resetTimes, parents } = process;
    const reset = lastAtMost(resetTimes, ns);
    let [fromNs, toNs] = [resetTimes[reset] ?? -Infinity, resetTimes[reset + 1] ?? Infinity];
    let mapping: Mapping | undefined;
    for (const each of this.near(process, address)) {
      if (address < each.start || address >= each.end || each.time < fromNs) continue;
      if (each.time > ns) toNs = Math.min(toNs, each.time);
      // The kernel's own mapping may be stated as reaching over its modules.
      else if (
        space !== KERNEL_SPACE ||
        !mapping ||
        each.end - each.start <= mapping.end - mapping.start
      )
        [mapping, fromNs] = [each, each.time];
    }
    const parent = parents[reset];
    if (!mapping && parent !== undefined && generation < MAX_GENERATIONS)
      mapping = this.place(parent, address, resetTimes[reset], generation + 1).mapping;
    return { mapping, fromNs, toNs };
  }

  private process(space: Space): Process {
    let process = this.processes.get(space);
    if (!process)
      this.processes.set(
        space,
        (process = { mappings: [], byPage: new Map(), resetTimes: [], parents: [] }),
      );
    return process;
  }

  private near({ mappings, byPage }: Process, address: Address): Mapping[] {
    const page = Math.floor(address / PAGE_BYTES) * PAGE_BYTES;
    let touching = byPage.get(page);
    if (!touching) {
      touching = mappings.filter(({ start, end }) => start < page + PAGE_BYTES && page < end);
      byPage.set(
        page,
        touching.sort((a, b) => a.time - b.time || 0),
      );
    }
    return touching;
  }
}
