import type { Target } from '../base/tracks';

/** Something to look at first, and where it is on the timeline. */
export interface Finding extends Target {
  kind: string;
  /** A sentence, and at most two short ones after it. */
  message: string;
  /** `fault`: something is broken. `delay`: time was lost. `note`: worth knowing. */
  severity: 'fault' | 'delay' | 'note';
  /** Ranks findings of one severity. */
  weightNs: number;
  /** The index of the lock that it is about. */
  lock?: number;
  /** The name of the spans that it is about. */
  span?: string;
  /** The instant at which the lock graph shows it best. */
  atNs?: number;
}

const SEVERITIES = ['fault', 'delay', 'note'];

export function ranked(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding) => SEVERITIES.indexOf(severity);
  return findings.toSorted((a, b) => rank(a) - rank(b) || b.weightNs - a.weightNs);
}
