/** Which files are pieces of one recording. A name alone never decides: the events must agree. */
import type { InputFile } from '../../trace/byte-source';
import { hasTextHeader } from '../containers/split-files';
import { serialOf } from '../file-names';
import type { Survey } from './survey';

export interface Piece extends Survey {
  file: InputFile;
  /** Equal in files that one run of the recorder wrote. */
  runId: string | undefined;
}

/** A pause between pieces may be this many times the longest within them. */
const PAUSE_SLACK = 4;
/** A missing piece may be this many times as long as its neighbours. */
const MISSING_SLACK = 10;
/** As split and `trace-cmd split` end their names, unlike `run2.txt`. */
const LAST_COUNTER =
  /(\.\d+|[._-]\w\w\w?(\+\w+)?|(^|\/)x\w\w(\+\w+)?)(\.(txt|log|gz|xz|zst|bz2|lz4))*$/;

const sharedCpus = (a: Piece, b: Piece) =>
  [...a.cpus].flatMap(([cpu, span]) => (b.cpus.has(cpu) ? [[span, b.cpus.get(cpu)!]] : []));

/** Joining these could count an event twice. */
export const overlap = (a: Piece, b: Piece) =>
  sharedCpus(a, b).some(
    ([x, y]) =>
      (x.first < y.last && y.first < x.last) || (x.first === y.first && x.last === y.last),
  );

/** How many files the names say lie between the two; undefined if they are of no one series. */
function missingBetween(a: Piece, b: Piece): number | undefined {
  const [x, y] = [serialOf(a.file), serialOf(b.file)];
  if (!x || !y || x.stem !== y.stem) return undefined;
  return Math.max(y.number - x.last, x.number - y.last) - 1;
}

const isSameRun = (a: Piece, b: Piece) => a.runId !== undefined && a.runId === b.runId;

const followsSoon = (a: Piece, b: Piece) =>
  Number(b.first - a.last) <= PAUSE_SLACK * Math.max(a.longestPauseNs, b.longestPauseNs);

/** Whether `b` goes on where `a` ends: soon, and with the same task on each CPU. */
export function isSeamless(a: Piece, b: Piece): boolean {
  const handovers = sharedCpus(a, b)
    .filter(([x, y]) => x.lastTid !== undefined && y.firstTid !== undefined)
    .map(([x, y]) => ({ isSame: x.lastTid === y.firstTid, isIdle: x.lastTid === 0 }));
  if (!followsSoon(a, b) || !handovers.every(({ isSame }) => isSame)) return false;
  const missing = isSameRun(a, b) ? 0 : missingBetween(a, b);
  // Idle CPUs agree in any two recordings.
  return missing === undefined ? handovers.some(({ isIdle }) => !isIdle) : missing === 0;
}

/** A tool numbered the two, and the time between them fits the pieces that are missing. */
function isAcrossGap(a: Piece, b: Piece): boolean {
  const missing = missingBetween(a, b);
  if (missing === undefined || !LAST_COUNTER.test(b.file.name)) return false;
  if (hasTextHeader(b.file.source)) return false;
  const longest = Math.max(Number(a.last - a.first), Number(b.last - b.first));
  return followsSoon(a, b) || Number(b.first - a.last) <= MISSING_SLACK * missing * longest;
}

export const areOfOtherCpus = (a: Piece, b: Piece) =>
  sharedCpus(a, b).length === 0 && a.first <= b.last && b.first <= a.last;

export function belongTogether(one: Piece, other: Piece): boolean {
  if (one.machine !== other.machine || one.runId !== other.runId) return false;
  const [a, b] = one.first <= other.first ? [one, other] : [other, one];
  if (areOfOtherCpus(a, b)) return missingBetween(a, b) !== undefined;
  return isSameRun(a, b) || isSeamless(a, b) || isAcrossGap(a, b);
}
