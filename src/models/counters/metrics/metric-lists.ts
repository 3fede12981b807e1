import type { Machine } from '../cpu/machine';
import type { Command } from '../input/command';
import type { NamedEvent } from '../input/resolve';
import type { EventItem } from '../input/session';
import { expand, type ExpandedList, isToolEvent, variantOf } from './expand';
import { type MetricEvent, metricEvent } from './metric-events';
import { type MetricRequest, wordText } from './request';

export interface SessionMetric {
  /** As -M would name it, with its modifiers. */
  name: string;
  /** On a hybrid, the half that it is for. */
  pmu?: string;
  /** The events from which its value is computed, without those of its threshold. */
  events: NamedEvent[];
  /** perf put its events in a weak group. */
  grouped: boolean;
}

export interface MetricLists {
  lists: { grouped: boolean; items: EventItem[] }[];
  metrics: SessionMetric[];
  /** A clause on why perf cannot parse the lists. */
  fault?: string;
}

function itemsOf(events: NamedEvent[], grouped: boolean): EventItem[] {
  const isMember = ({ typed }: NamedEvent) => grouped && !isToolEvent(typed);
  const alone = events.filter((event) => !isMember(event)).map((event) => ({ members: [event] }));
  return grouped
    ? [{ members: events.filter(isMember), group: { name: '', modifiers: 'W' } }, ...alone]
    : alone;
}

function withModifiers(event: MetricEvent, modifiers: string): MetricEvent {
  if (modifiers === '' || isToolEvent(event.typed)) return event;
  const colon = /[/:]/.test(event.typed) ? '' : ':';
  return {
    ...event,
    typed: event.typed + colon + modifiers,
    modifiers: event.modifiers + modifiers,
  };
}

/** The events that perf opens for these requests, numbered from `firstIndex`. */
export function metricListsOf(
  requests: readonly MetricRequest[],
  machine: Machine,
  command: Command,
  firstIndex: number,
): MetricLists {
  const expansions = requests.map((request) => expand(request, machine, command));
  const variant = variantOf(machine, command);
  let index = firstIndex;
  const eventsOf = (list: ExpandedList) =>
    list.events.map((name): [string, MetricEvent] => [
      name,
      { ...withModifiers(metricEvent(name, machine), list.modifiers), index: index++ },
    ]);
  const opened = new Map(
    expansions.flatMap(({ lists }) => lists.map((list) => [list, new Map(eventsOf(list))])),
  );

  const metrics = new Map<string, SessionMetric>();
  let fault: string | undefined;
  for (const { metric, modifiers, list } of expansions.flatMap((expansion) => expansion.metrics)) {
    const name = wordText({ name: metric.name, modifiers });
    const pmu = machine.pmus.length > 1 && metric.pmu?.startsWith('cpu_') ? metric.pmu : undefined;
    const needed = [...machine.metrics.eventsOf(metric, variant)];
    const events = needed.flatMap((event) => opened.get(list)?.get(event) ?? []);
    if (events.length < needed.length) {
      fault ??= `it cannot give ${name} its modifiers beside other metrics that are not grouped`;
    }
    metrics.set(`${name} ${pmu}`, { name, pmu, events, grouped: list.grouped });
  }
  const unknown = [...opened.values()]
    .flatMap((events) => [...events.values()])
    .find((event) => event.unknown);
  return {
    lists: [...opened].map(([{ grouped }, events]) => ({
      grouped,
      items: itemsOf([...events.values()], grouped),
    })),
    metrics: [...metrics.values()],
    fault: unknown
      ? `a metric needs ${unknown.typed}, which perf does not know on this machine`
      : fault,
  };
}
