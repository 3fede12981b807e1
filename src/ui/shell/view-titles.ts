import type { Kind } from '../../scenario/scenario';

export const VIEW_TITLES: Record<Kind, string> = {
  trace: 'Trace',
  stat: 'Counters',
  assign: 'Assignment',
  ring: 'Sampling ring',
  threads: 'Thread table',
  race: 'Races',
};

export const KINDS = Object.keys(VIEW_TITLES) as Kind[];
