import { randomLcg } from 'd3';
import type { Capacity } from './capacity';
import { fewestGroups } from './fewest-groups';
import { asPlain, asTyped, itemsOf, type Layout, variantsOf, withFlagsBack } from './layout';
import { blocksOf, spread } from './spread';
import type { Trial } from './trial';
import { inTypedOrder, type Unit } from './unit';

/** Up to this many units, every order, grouping and choice of flags is tried. */
const MOST_FOR_EXHAUSTION = 5;
const MOST_TRIES_WITHOUT_GAIN = 600;
const GROUPING_WORK = 10_000;
const ROUNDING = 1e-9;

interface Best {
  layout: Layout;
  smallest: number;
}

interface Scored extends Best {
  /** Falls as the shares get more even, which leads the search across plateaus. */
  unevenness: number;
}

function* everyLayout(units: readonly Unit[]): Generator<Layout, void, void> {
  if (units.length === 0) return yield [];
  const unit = units[units.length - 1];
  for (const layout of everyLayout(units.slice(0, -1))) {
    for (let at = layout.length; at >= 0; at--) {
      for (const variant of variantsOf(unit)) yield layout.toSpliced(at, 0, variant);
      const block = layout.at(at);
      if (block?.flags === '' && block.units[0].family === unit.family) {
        yield layout.with(at, asPlain(...block.units, unit));
      }
    }
  }
}

/** One unit moves to another place or block, or two blocks change places. */
function neighbourOf(layout: Layout, below: (limit: number) => number): Layout {
  const [from, to] = [below(layout.length), below(layout.length)];
  const move = below(3);
  if (move === 0) return layout.with(from, layout[to]).with(to, layout[from]);
  const unit = layout[from].units[below(layout[from].units.length)];
  const others = layout[from].units.filter((other) => other !== unit);
  const rest = layout.with(from, asPlain(...others));
  const variants = variantsOf(unit);
  const moved =
    move === 1 && from !== to && layout[to].units[0].family === unit.family
      ? rest.with(to, asPlain(...inTypedOrder([...layout[to].units, unit])))
      : rest.toSpliced(to, 0, variants[below(variants.length)]);
  return moved.filter(({ units }) => units.length > 0);
}

class ListSearch {
  private best: Scored;

  constructor(
    private readonly trial: Trial,
    private readonly units: readonly Unit[],
    private readonly capacity: Capacity,
  ) {
    this.best = this.score(units.map(asTyped));
  }

  find(runs: readonly Unit[][], work: number): Best {
    const { trial, units } = this;
    // Without flags every unit gets its turn at the head, so this is tried whatever the budget.
    if (units.some(({ flags }) => flags)) this.consider(units.map((unit) => asPlain(unit)));
    const hasBudget = trial.budget(work);
    const exhaustive = units.length <= MOST_FOR_EXHAUSTION;
    for (const layout of exhaustive ? everyLayout(units) : this.promising(runs)) {
      if (this.isAtBound() || !hasBudget()) break;
      this.consider(layout);
    }
    if (!exhaustive) this.climb(hasBudget);
    return this.score(this.tidied(trial.budget(work / 2)));
  }

  private score(layout: Layout): Scored {
    const shares = this.trial.shares(this.trial.protect(itemsOf(layout)));
    const unevenness = shares.reduce((sum, share) => sum + (share + 0.01) ** -4, 0);
    return { layout, smallest: Math.min(1, ...shares), unevenness };
  }

  private consider(layout: Layout): void {
    if (this.isAtBound()) return;
    const scored = this.score(layout);
    if (scored.smallest > this.best.smallest + ROUNDING) this.best = scored;
  }

  private isAtBound(): boolean {
    return this.best.smallest >= 1 / this.capacity.load - ROUNDING;
  }

  private *promising(runs: readonly Unit[][]): Generator<Layout> {
    const { units, capacity } = this;
    yield runs.flatMap(blocksOf);
    // A run may count only as lone events, by the fast path, and then makes no group.
    if (this.best.smallest < 1 / runs.length) {
      const hasBudget = this.trial.budget(GROUPING_WORK);
      yield fewestGroups(this.trial, units, capacity, hasBudget).flatMap(blocksOf);
    }
    const widest = Math.max(1, ...capacity.room);
    const shapes = Array.from({ length: widest * 4 }, (_, at) => {
      const width = (at % widest) + 1;
      return {
        width,
        turns: Math.ceil(width * capacity.load - ROUNDING) + Math.floor(at / widest),
      };
    });
    shapes.sort((a, b) => b.width / b.turns - a.width / a.turns || b.width - a.width);
    const hardestFirst = capacity.hardestFirst(units);
    for (const { width, turns } of shapes) {
      if (turns > units.length || width / turns <= this.best.smallest) continue;
      this.trial.work += (units.length * turns) / 2;
      yield spread(hardestFirst, capacity, turns, width);
    }
  }

  private climb(hasBudget: () => boolean): void {
    const random = randomLcg(0.5);
    const below = (limit: number) => Math.floor(random() * limit);
    let current = this.best;
    for (let idle = 0; idle < MOST_TRIES_WITHOUT_GAIN && hasBudget() && !this.isAtBound(); idle++) {
      const next = this.score(neighbourOf(current.layout, below));
      if (next.smallest > this.best.smallest + ROUNDING)
        [this.best, current, idle] = [next, next, 0];
      else if (next.unevenness <= current.unevenness * 1.02) current = next;
    }
  }

  /** Undoes the changes that the smallest share does not need. */
  private tidied(hasBudget: () => boolean): Layout {
    const isAsGood = (layout: Layout) =>
      this.score(layout).smallest > this.best.smallest - ROUNDING;
    let { layout } = this.best;
    for (const block of this.best.layout.filter(({ units }) => units.length > 1)) {
      if (!hasBudget()) break;
      const apart = layout.toSpliced(
        layout.indexOf(block),
        1,
        ...block.units.map((u) => asPlain(u)),
      );
      if (isAsGood(apart)) layout = apart;
    }
    const place = ({ units }: Layout[number]) => this.units.indexOf(units[0]);
    const ordered = layout.toSorted((a, b) => place(a) - place(b));
    return withFlagsBack(isAsGood(ordered) ? ordered : layout, (l) => hasBudget() && isAsGood(l));
  }
}

/** The one list with the largest smallest share that `work` can find. */
export function bestList(
  trial: Trial,
  units: readonly Unit[],
  capacity: Capacity,
  runs: readonly Unit[][],
  work: number,
): Best {
  return new ListSearch(trial, units, capacity).find(runs, work);
}
