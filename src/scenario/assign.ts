import * as v from 'valibot';
import { ASSIGN_LIMITS } from '../base/assign-limits';
import { fields, scenarioHeader, shortText, wholeNumber } from './parse';

function counterList(most: number) {
  return v.pipe(
    v.array(wholeNumber(0, most - 1), 'must be a list of counter numbers, such as [0, 3]'),
    v.maxLength(most, `may list at most ${most} counters`),
  );
}

const flag = v.optional(v.boolean('must be true or false'));

const eventSchema = fields({
  name: shortText(ASSIGN_LIMITS.nameLength),
  general: counterList(ASSIGN_LIMITS.general),
  fixed: v.optional(counterList(ASSIGN_LIMITS.fixed)),
  /** Topdown metric N is the pseudo-counter at bit 48+N. */
  metrics: v.optional(counterList(ASSIGN_LIMITS.metrics)),
  overlap: flag,
  pair: flag,
  /** The view's memory of allowed counters that the PMU lacks for now, or that a flag rules out. */
  shelved: v.optional(
    fields({
      general: counterList(ASSIGN_LIMITS.general),
      fixed: v.optional(counterList(ASSIGN_LIMITS.fixed)),
      metrics: v.optional(counterList(ASSIGN_LIMITS.metrics)),
    }),
  ),
});

const countersSchema = fields({
  general: wholeNumber(0, ASSIGN_LIMITS.general),
  fixed: v.optional(wholeNumber(0, ASSIGN_LIMITS.fixed), 0),
  metrics: v.optional(wholeNumber(0, ASSIGN_LIMITS.metrics)),
});

export type AssignEvent = v.InferOutput<typeof eventSchema>;
export type AssignCounters = v.InferOutput<typeof countersSchema>;

function problemWith(event: AssignEvent, counters: AssignCounters): string | undefined {
  for (const bank of ['general', 'fixed', 'metrics'] as const) {
    const count = counters[bank] ?? 0;
    const absent = event[bank]?.find((counter) => counter >= count);
    if (absent !== undefined) {
      return `lists ${absent} under "${bank}", but counters.${bank} is ${count} and numbers start at 0`;
    }
  }
  if (event.overlap && (event.fixed?.length || event.metrics?.length)) {
    return 'has both the overlap flag and a fixed counter, on which the kernel could loop for ever. Remove one of them';
  }
  if (event.overlap && event.pair) {
    return 'is a pair with the overlap flag, but a restore frees only one of its two counters. Remove one of the flags';
  }
  if (event.pair && event.general.includes(counters.general - 1)) {
    return `is a pair that may start on gp${counters.general - 1}, but there is no gp${counters.general} for its other half. List only the lower counter of each pair`;
  }
  return undefined;
}

export const assignSchema = v.pipe(
  fields({
    ...scenarioHeader('assign'),
    /** Where the scenario came from, such as a pass of a `perf stat` rotation. */
    title: v.optional(shortText(ASSIGN_LIMITS.nameLength)),
    counters: countersSchema,
    maxGeneral: v.optional(wholeNumber(0, ASSIGN_LIMITS.maxGeneral)),
    stackDepth: v.optional(wholeNumber(0, ASSIGN_LIMITS.stackDepth)),
    events: v.pipe(
      v.array(eventSchema, 'must be a list of events'),
      v.maxLength(ASSIGN_LIMITS.events, `may hold at most ${ASSIGN_LIMITS.events} events`),
    ),
    view: v.optional(
      fields({
        answer: v.optional(v.picklist(['greedy', 'optimal'], 'must be "greedy" or "optimal"')),
        selected: v.optional(wholeNumber(0, ASSIGN_LIMITS.events - 1)),
      }),
    ),
  }),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    for (const [index, event] of dataset.value.events.entries()) {
      const problem = problemWith(event, dataset.value.counters);
      if (problem === undefined) continue;
      addIssue({
        message: `In the scenario, events.${index} (${JSON.stringify(event.name)}) ${problem}.`,
      });
    }
  }),
);
export type AssignScenario = v.InferOutput<typeof assignSchema>;
