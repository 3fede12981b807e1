import type { Capacity } from './capacity';
import { asPlain, itemsOf, type Layout, withFlagsBack } from './layout';
import { pack } from './pack';
import type { Trial } from './trial';
import { inTypedOrder, type Unit } from './unit';

const MOST_ORDERS = 24;

/** Each order of the units that the kernel can tell from the others. */
function* ordersOf(units: readonly Unit[]): Generator<Unit[], void, void> {
  if (units.length === 0) return yield [];
  for (const first of units) {
    if (units.find(({ signature }) => signature === first.signature) !== first) continue;
    for (const rest of ordersOf(units.filter((unit) => unit !== first))) yield [first, ...rest];
  }
}

const plainly = (units: readonly Unit[]) => units.map((unit) => asPlain(unit));

class RunSearch {
  /** For a set of signatures: an order of them in which all count, or null. */
  private readonly orders = new Map<string, string[] | null>();
  private readonly hasBudget: () => boolean;

  constructor(
    private readonly trial: Trial,
    private readonly capacity: Capacity,
    work: number,
  ) {
    this.hasBudget = trial.budget(work);
  }

  find(units: readonly Unit[]): Layout[] {
    if (this.allCount(plainly(units))) return [this.withFlags(plainly(units))];
    const { bins } = pack(units, this.capacity.hardestFirst(units), {
      fits: (run) => this.capacity.mayFit(run) && this.orderFor(run) !== null,
      atLeast: Math.ceil(this.capacity.load),
      hasBudget: this.hasBudget,
    });
    const place = (run: Layout) => Math.min(...run.map((block) => units.indexOf(block.units[0])));
    const runs = bins.map((run) => this.withFlags(plainly(this.arranged(run))));
    return this.joined(runs.sort((a, b) => place(a) - place(b)));
  }

  private allCount(layout: Layout): boolean {
    return (
      this.capacity.mayFit(layout.flatMap(({ units }) => units)) &&
      this.trial.allCount(this.trial.protect(itemsOf(layout)))
    );
  }

  private withFlags(run: Layout): Layout {
    return withFlagsBack(run, (layout) => this.allCount(layout));
  }

  /** The kernel's search depends on the order, and so does what the fast path lets through. */
  private orderFor(run: readonly Unit[]): string[] | null {
    this.trial.work += run.length;
    const key = run
      .map(({ signature }) => signature)
      .sort()
      .join('|');
    let found = this.orders.get(key);
    if (found !== undefined) return found;
    found = null;
    let tries = 0;
    for (const order of ordersOf(inTypedOrder(run))) {
      if (this.allCount(plainly(order))) found = order.map(({ signature }) => signature);
      if (found || ++tries === MOST_ORDERS || !this.hasBudget()) break;
    }
    this.orders.set(key, found);
    return found;
  }

  private arranged(run: readonly Unit[]): Unit[] {
    const left = inTypedOrder(run);
    const order = this.allCount(plainly(left)) ? null : this.orderFor(run);
    const take = (wanted: string) =>
      left.splice(
        left.findIndex((u) => u.signature === wanted),
        1,
      );
    return order?.flatMap(take) ?? left;
  }

  /** Two runs may fit in one in an order that the packing did not try. */
  private joined(runs: Layout[]): Layout[] {
    for (const [first, one] of runs.entries()) {
      const second = runs.findIndex((other) => other !== one && this.allCount([...one, ...other]));
      if (second < 0) continue;
      return this.joined(runs.with(first, [...one, ...runs[second]]).toSpliced(second, 1));
    }
    return runs;
  }
}

/** The fewest lists that `work` can find in which every event counts all the time. */
export function fewestRuns(trial: Trial, units: readonly Unit[], capacity: Capacity, work: number) {
  return new RunSearch(trial, capacity, work).find(units);
}

/** No plan that keeps the atoms whole has fewer runs, whatever algorithm places the events. */
export function runsAtLeast(atoms: readonly Unit[], capacity: Capacity, found: number): number {
  const atLeast = Math.ceil(capacity.load);
  if (atLeast >= found) return atLeast;
  const { bins, fewest } = pack(atoms, capacity.hardestFirst(atoms), {
    fits: (run) => capacity.mayFit(run),
    atLeast,
    hasBudget: () => true,
  });
  return fewest ? bins.length : atLeast;
}
