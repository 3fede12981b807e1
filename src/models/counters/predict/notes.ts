import { eventText, type Session } from '../input/session';
import type { Simulation } from './simulate';

export interface Note {
  /** "not-modelled": the prediction leaves something out. "known-gap": real machines may differ. */
  kind: 'not-modelled' | 'known-gap' | 'spelling';
  message: string;
}

const MOST_NOTES_OF_A_KIND = 12;
const REF_CYCLES = 0x013cn;

function notModelled({ command, machine, events, usesDefaults }: Session): (string | false)[] {
  const hasDefaultMetrics = 'topdown-retiring' in machine.cpu.model.aliases;
  return [
    ...new Set(command.unmodelled),
    usesDefaults &&
      command.tool === 'stat' &&
      hasDefaultMetrics &&
      'On this CPU perf adds the events of its Default topdown metrics, which are not modelled. Name the events with -e to leave them out.',
    events.some(({ kind }) => kind === 'foreign') &&
      'Uncore and other PMUs are not modelled: their events take no core counter, but may be multiplexed among themselves.',
  ];
}

function knownGaps(
  { command, machine, events }: Session,
  { runs }: Simulation,
): (string | false)[] {
  const groups = runs.flatMap((run) => run.groups);
  const { pmus } = machine;
  return [
    command.systemWide &&
      groups.some(({ claims }) => claims.some(({ corrupts }) => corrupts)) &&
      'With -a, both threads of a core compete under the HT bug. The model has an idle sibling, so real shares will differ.',
    groups.some(({ members, refusals }) => members.length > 0 && refusals.length > 0) &&
      command.tool === 'stat' &&
      'An older perf printed counts for the members that did open. perf 6.12 cannot read such a group.',
    pmus[0].generic['ref-cycles'] === '13c' &&
      runs[0].ticks > 1 &&
      events.some(({ meanings }) => meanings[0]?.config === REF_CYCLES) &&
      'Kernels of 2022 kept ref-cycles on fixed2 and bus-cycles off it on this CPU, which gives other shares.',
    pmus.length > 1 &&
      !command.systemWide &&
      "On a hybrid CPU, a task's event runs only while the task is on that kind of core, so perf may print less.",
    runs.some(({ exact }) => !exact) &&
      'The rotation did not repeat itself in time, so the shares are averages over a long stretch.',
  ];
}

function spellings({ events }: Session): string[] {
  const changed = events.find((event) => eventText(event) !== event.typed.replace(/\s/g, ''));
  return changed
    ? [`${changed.typed} was read as ${eventText(changed)}, the spelling that is safe with perf.`]
    : [];
}

export function notesOn(session: Session, simulation: Simulation): Note[] {
  const notes = (kind: Note['kind'], messages: (string | false)[]) =>
    messages
      .filter((message) => message !== false)
      .slice(0, MOST_NOTES_OF_A_KIND)
      .map((message) => ({ kind, message }));
  return [
    ...notes('not-modelled', notModelled(session)),
    ...notes('known-gap', knownGaps(session, simulation)),
    ...notes('spelling', spellings(session)),
  ];
}
