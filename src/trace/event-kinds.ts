import { declareEvent, type EventKind } from './event-kind';

/** The kind of every event that is not declared. */
export const OTHER_EVENT = declareEvent({ name: '' });

const FILES = import.meta.glob<Record<string, unknown>>('./events/*.ts', { eager: true });

/** Every event that a file in `events/` exports. */
export const EVENT_KINDS = Object.values(FILES)
  .flatMap((exports) => Object.values(exports))
  .filter((value): value is EventKind => typeof value === 'object' && 'pattern' in value!);

/** Where several patterns fit, as for a futex call and any call, the kind with the most fields has it. */
export function kindOfName(name: string): EventKind {
  const fitting = EVENT_KINDS.filter(({ pattern }) => pattern.test(name));
  return fitting.sort((a, b) => b.width - a.width).at(0) ?? OTHER_EVENT;
}
