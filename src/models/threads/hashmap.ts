const GOLDEN_RATIO_64 = 11400714819323198485n;
const MIN_BUCKET_BITS = 2;

interface Entry {
  key: number;
  /** The top half of the 64-bit product, whose own top bits pick the bucket. */
  hash: number;
}

function hashOf(key: number): number {
  return Number(BigInt.asUintN(64, BigInt(key) * GOLDEN_RATIO_64) >> 32n);
}

/** The chains of tools/perf/util/hashmap.c on a 64-bit machine, to count what a search compares. */
export class Hashmap {
  size = 0;
  private bits = 0;
  /** A chain's head is its last element, since entries are added at the head. */
  private chains: Entry[][] = [];

  get buckets(): number {
    return this.chains.length;
  }

  /** How many entries a search for `key` compares, a match included. */
  compared(key: number): number {
    const chain = this.chainOf(hashOf(key));
    const at = chain.findLastIndex((entry) => entry.key === key);
    return chain.length - Math.max(at, 0);
  }

  /** Adds a key that is not there yet, and returns how many entries growing had to move. */
  add(key: number): number {
    const mustGrow = Math.floor(((this.size + 1) * 4) / 3) > this.buckets;
    const moved = mustGrow ? this.size : 0;
    if (mustGrow) this.grow();
    const hash = hashOf(key);
    this.chainOf(hash).push({ key, hash });
    this.size++;
    return moved;
  }

  /** Deletes a key that is there. The buckets never shrink. */
  delete(key: number): void {
    const chain = this.chainOf(hashOf(key));
    const at = chain.findLastIndex((entry) => entry.key === key);
    chain.splice(at, 1);
    this.size--;
  }

  private chainOf(hash: number): Entry[] {
    return this.bits === 0 ? [] : this.chains[hash >>> (32 - this.bits)];
  }

  private grow(): void {
    const entries = this.chains.flatMap((chain) => chain.toReversed());
    this.bits = Math.max(this.bits + 1, MIN_BUCKET_BITS);
    this.chains = Array.from({ length: 2 ** this.bits }, () => []);
    for (const entry of entries) this.chainOf(entry.hash).push(entry);
  }
}
