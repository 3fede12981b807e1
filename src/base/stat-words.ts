import { formatPercent, listOf } from './units';

/** What can become of an event under `perf stat`. */
export const STATUS_WORDS = {
  counted: 'counted',
  multiplexed: 'multiplexed',
  'not-counted': 'not counted',
  'not-supported': 'not supported',
};

export type Status = keyof typeof STATUS_WORDS;

/** How far a metric's value can be trusted. */
export const TRUST_WORDS = {
  exact: 'exact',
  together: 'together',
  apart: 'apart',
  none: 'no value',
  unknown: 'unknown',
};

export type Trust = keyof typeof TRUST_WORDS;

/** The event index that stands for the NMI watchdog. */
export const WATCHDOG = -1;

export const WATCHDOG_OFF_COMMAND = 'sudo sysctl kernel.nmi_watchdog=0';

/** As perf prints it: "80.00%" or "<not counted>". */
export function describeShare({ status, running }: { status: Status; running: number }): string {
  return status.startsWith('not-') ? `<${STATUS_WORDS[status]}>` : formatPercent(running, 2);
}

/** Starts a sentence with a clause, and with what it takes for granted. */
export function assuming(assumptions: readonly string[], clause: string): string {
  if (assumptions.length > 0) return `Assuming that ${listOf(assumptions)}: ${clause}`;
  return clause[0].toUpperCase() + clause.slice(1);
}
