import { formatTimestamp } from './units';

const TIME = /(?<![\w.])(\d+)\.(\d{3,9}) s\b/g;

/**
 * Rewrites the times in a sentence, such as "at 12.345 s", to count from the trace's start. A duration
 * has fewer decimals. Printing cut their last digits, which `knownNs` gives back for those that it holds.
 */
export function withRelativeTimes(sentence: string, baseNs: bigint, knownNs: number[]): string {
  return sentence.replace(TIME, (printed, seconds: string, fraction: string) => {
    const decimals = fraction.length;
    const ns =
      knownNs.find((known) => `${formatTimestamp(baseNs, known, decimals)} s` === printed) ??
      Number(BigInt(seconds + fraction.padEnd(9, '0')) - baseNs);
    const isBeforeTrace = ns <= -(10 ** (9 - decimals));
    return isBeforeTrace ? printed : `${formatTimestamp(0n, Math.max(ns, 0), decimals)} s`;
  });
}
