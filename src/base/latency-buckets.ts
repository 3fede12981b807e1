/** Buckets double from 1 µs, as runqlat's do. The first starts at 0. */
export const bucketOf = (ns: number) => 32 - Math.clz32(Math.min(ns / 1000, 2 ** 31));
export const bucketFloorNs = (bucket: number) => bucket && 1000 * 2 ** (bucket - 1);
