import { InputError } from '../../../base/input-error';
import type { Machine } from '../cpu/machine';
import type { Argument } from '../input/arguments';
import { closestNames } from '../input/closest-names';
import { type Command, optionsNamed } from '../input/command';
import { type Located, quoted, SpanError, spanOf } from '../input/located';
import type { StoredMetric } from './catalog';

/** One call of perf's metricgroup__parse_groups(). */
export interface MetricRequest {
  /** Metrics and groups of metrics, each with the modifiers after its colon. */
  words: { name: string; modifiers: string }[];
  grouped: boolean;
  merged: boolean;
  withThresholds: boolean;
}

const METRIC_OPTIONS = new Set(
  'M metrics T transaction topdown td-level metric-no-group metric-no-merge metric-no-threshold'.split(
    ' ',
  ),
);
const WORD = /([^\s,:]+)(?::(\w*))?/g;

export const isMetricOption = ({ option = '' }: Argument) => METRIC_OPTIONS.has(option);

/** On a hybrid, --cputype keeps the metrics of one half. */
export function metricsNamed(
  word: string,
  { metrics, pmus }: Machine,
  command: Command,
): StoredMetric[] {
  const type = pmus.length > 1 && optionsNamed(command, 'cputype').at(-1)?.value?.text;
  return metrics.matching(word).filter(({ pmu }) => !type || pmu?.endsWith(type));
}

function wordsIn(list: Located, machine: Machine, command: Command): MetricRequest['words'] {
  const { cpu, metrics } = machine;
  const words = [...list.text.matchAll(WORD)].map(
    ({ index, 0: whole, 1: name, 2: modifiers = '' }) => {
      if (!/^[ukhIGHpD]{0,6}$/.test(modifiers)) {
        const message = `${quoted(modifiers)} is no list of modifiers for a metric, such as :u.`;
        throw new SpanError(message, spanOf(list, index, index + whole.length));
      }
      if (metricsNamed(name, machine, command).length > 0) return { name, modifiers };
      const message =
        metrics.all.length === 0
          ? `perf 6.12 has no metrics for ${cpu.title}. Name the events with -e.`
          : `${cpu.title} has no metric or group ${quoted(name)}.`;
      const known = [...metrics.groupNames(), ...metrics.all.map((metric) => metric.name)];
      throw new SpanError(
        message,
        spanOf(list, index, index + name.length),
        closestNames(name, known),
      );
    },
  );
  if (words.length === 0)
    throw new SpanError('-M needs a metric or a group, such as TopdownL1.', spanOf(list));
  return words;
}

function topdownGroup(command: Command, { cpu, metrics }: Machine): string {
  const levels = metrics.groupNames().filter((name) => /^TopdownL\d$/.test(name));
  if (levels.length === 0) {
    const instead = metrics.matching('PipelineL1').length > 0 ? ' Use -M PipelineL1.' : '';
    throw new InputError(
      `perf 6.12 has no TopdownL1 for ${cpu.title}, so it refuses --topdown.${instead}`,
    );
  }
  const typed = optionsNamed(command, 'td-level').at(-1)?.value;
  const name = `TopdownL${Number(typed?.text ?? 0) === 0 ? 1 : Number(typed?.text)}`;
  if (!typed || levels.includes(name)) return name;
  throw new SpanError(
    `On ${cpu.title}, --td-level goes from 1 to ${levels.length}.`,
    spanOf(typed),
  );
}

/** What perf asks for by itself, for --topdown and where no event is named. */
export function builtInRequest(name: string): MetricRequest {
  return { words: [{ name, modifiers: '' }], grouped: true, merged: true, withThresholds: false };
}

/** The requests that the command's options make, in perf's order. */
export function metricRequests(command: Command, machine: Machine): MetricRequest[] {
  if (command.tool !== 'stat') return [];
  const has = (...names: string[]) => optionsNamed(command, ...names).length > 0;
  const settings = {
    grouped: !has('metric-no-group'),
    merged: !has('metric-no-merge'),
    withThresholds: !has('metric-no-threshold'),
  };
  const words = optionsNamed(command, 'M', 'metrics').flatMap(({ value }) =>
    value ? wordsIn(value, machine, command) : [],
  );
  const requests = words.length > 0 ? [{ words, ...settings }] : [];
  if (has('T', 'transaction')) {
    if (machine.metrics.matching('transaction').length === 0) {
      throw new InputError(
        `perf 6.12 has no transaction metrics for ${machine.cpu.title}, so it refuses -T.`,
      );
    }
    return [...requests, { ...builtInRequest('transaction'), ...settings }];
  }
  return has('topdown') ? [...requests, builtInRequest(topdownGroup(command, machine))] : requests;
}

export const wordText = ({ name, modifiers }: MetricRequest['words'][number]) =>
  modifiers ? `${name}:${modifiers}` : name;
