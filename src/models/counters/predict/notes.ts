import { optionsNamed } from '../input/command';
import { eventText, type Session } from '../input/session';
import type { Simulation } from './simulate';

export interface Note {
  /** "not-modelled": the prediction leaves something out. "known-gap": real machines may differ. */
  kind: 'not-modelled' | 'known-gap' | 'spelling';
  message: string;
}

const MOST_NOTES_OF_A_KIND = 12;

function notModelled({
  command,
  machine,
  events,
  usesDefaults,
  metrics,
}: Session): (string | false)[] {
  return [
    ...new Set(
      command.unmodelled.map(({ option, effect }) => `${option} is not modelled: ${effect}.`),
    ),
    ...command.remarks,
    usesDefaults &&
      metrics.length > 0 &&
      'With no -e, perf adds the events of its Default metrics. Name the events with -e to leave them out.',
    metrics.length > 0 &&
      machine.smt &&
      optionsNamed(command, 'C', 'cpu').length > 0 &&
      optionsNamed(command, 'a', 'all-cpus').length > 0 &&
      'If -C names whole cores, perf takes other events for some metrics. It is taken to name single threads.',
    metrics.some(({ name }) => name.includes('_pmm_')) &&
      'The machine is taken to have no persistent memory. With it, perf takes more events for some metrics.',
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
  const [{ knownGap }] = pmus;
  return [
    command.systemWide &&
      groups.some(({ claims }) => claims.some(({ corrupts }) => corrupts)) &&
      'With -a, both threads of a core compete under the HT bug. The model has an idle sibling, so real shares will differ.',
    groups.some(({ members, refusals }) => members.length > 0 && refusals.length > 0) &&
      command.tool === 'stat' &&
      'An older perf printed counts for the members that did open. perf 6.12 cannot read such a group.',
    knownGap !== undefined &&
      runs[0].ticks > 1 &&
      events.some(({ meanings }) => meanings[0]?.config === knownGap.config) &&
      knownGap.message,
    pmus.length > 1 &&
      !command.systemWide &&
      "On a hybrid CPU, a task's event runs only while the task is on that kind of core, so perf may print less.",
    runs.some(({ exact }) => !exact) &&
      'The rotation did not repeat itself in time, so the shares are averages over a long stretch.',
  ];
}

function spellings({ namedLists }: Session): string[] {
  const events = namedLists.flat().flatMap(({ members }) => members);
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
