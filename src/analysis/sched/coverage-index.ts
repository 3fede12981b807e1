import type { Gap } from '../../trace/coverage';

/** Gaps by their start, with those that overlap made one. */
function joined(gaps: readonly Gap[]): Gap[] {
  const apart: Gap[] = [];
  for (const gap of gaps) {
    const last = apart.at(-1);
    if (!last || gap.fromNs > last.toNs) apart.push({ ...gap });
    else if (gap.toNs > last.toNs) Object.assign(last, { toNs: gap.toNs, nextRow: gap.nextRow });
  }
  return apart;
}

function firstEndingAfter(gaps: readonly Gap[], fromNs: number): number {
  let low = 0;
  let high = gaps.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (gaps[middle].toNs <= fromNs) low = middle + 1;
    else high = middle;
  }
  return low;
}

function firstWithin(gaps: readonly Gap[], fromNs: number, toNs: number): Gap | undefined {
  const gap = gaps.at(firstEndingAfter(gaps, fromNs));
  return gap && gap.fromNs < toNs ? gap : undefined;
}

/** What every analysis asks before it states a fact: could the recording have seen otherwise? */
export class CoverageIndex {
  /** By their start: those that the file states, and those that its events give away. */
  readonly gaps: readonly Gap[];
  /** The times in which some CPU was not recorded. */
  readonly onAnyCpu: readonly Gap[];
  readonly byCpu = new Map<number, Gap[]>();

  constructor(
    gaps: readonly Gap[],
    /** Only some tasks were recorded, on every CPU and at all times. */
    readonly perTask: boolean,
  ) {
    this.gaps = gaps.toSorted((a, b) => a.fromNs - b.fromNs);
    this.onAnyCpu = joined(this.gaps);
    for (const gap of this.gaps) {
      if (!this.byCpu.get(gap.cpu)?.push(gap)) this.byCpu.set(gap.cpu, [gap]);
    }
    for (const [cpu, own] of this.byCpu) this.byCpu.set(cpu, joined(own));
  }

  /** The first stretch of the time in which some CPU was not recorded. */
  gapWithin(fromNs: number, toNs: number): Gap | undefined {
    return firstWithin(this.onAnyCpu, fromNs, toNs);
  }

  /** How much of the time some CPU was not recorded. */
  unseenNs(fromNs: number, toNs: number): number {
    const gaps = this.onAnyCpu;
    let ns = 0;
    for (
      let at = firstEndingAfter(gaps, fromNs);
      at < gaps.length && gaps[at].fromNs < toNs;
      at++
    ) {
      ns += Math.min(gaps[at].toNs, toNs) - Math.max(gaps[at].fromNs, fromNs);
    }
    return ns;
  }

  gapOn(cpu: number, fromNs: number, toNs: number): Gap | undefined {
    return firstWithin(this.byCpu.get(cpu) ?? [], fromNs, toNs);
  }

  including(gaps: readonly Gap[]): CoverageIndex {
    return gaps.length === 0 ? this : new CoverageIndex([...this.gaps, ...gaps], this.perTask);
  }
}
