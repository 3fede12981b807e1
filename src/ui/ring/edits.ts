import { isSameJson } from '../../base/json-values';
import { roundUpToPowerOfTwo } from '../../base/ring-sizes';
import type { Machine, RingOp, RingScenario, Sizing, Timed } from '../../scenario/ring';
import { runForSizing, sizingDelays, sizingForRun, withShelf } from './drives';

/** A watched point of the sweep that the user edits is their own run from then on. */
const adopted = (scenario: RingScenario) => withShelf(scenario, { beforeWatch: undefined });

export function withBlocks(scenario: RingScenario, blocks: number): RingScenario {
  return withShelf(adopted({ ...scenario, blocks }), { basicBlocks: undefined });
}

/** The reader is AUX mode's default victim, and basic mode has none, so it goes unnamed. */
function forEitherMode(sizing: Sizing | undefined): Sizing | undefined {
  return sizing?.who === 'reader' ? { ...sizing, who: undefined } : sizing;
}

const auxSize = (blocks?: number) => blocks && Math.max(2, roundUpToPowerOfTwo(blocks));

export function withMode(scenario: RingScenario, mode: RingScenario['mode']): RingScenario {
  const { basicBlocks, beforeWatch, sizing } = scenario.shelved ?? {};
  // While a point of the sweep is watched, the user's own size is on the shelf.
  const own = beforeWatch ? beforeWatch.blocks : scenario.blocks;
  const resized = mode === 'aux' ? auxSize(own) : (basicBlocks ?? own);
  const watched = mode === 'aux' ? auxSize(scenario.blocks) : scenario.blocks;
  const blocks = beforeWatch ? watched : resized;
  // Which of the run's stalls is the worst depends on the mode.
  const run = beforeWatch ? beforeWatch.timed : (scenario.timed ?? scenario.shelved?.timed);
  const inMode = (settings?: Sizing) =>
    run && isSameJson(settings, sizingForRun(run, scenario.mode))
      ? sizingForRun(run, mode)
      : forEitherMode(settings);
  return withShelf(
    { ...scenario, mode, blocks, sizing: inMode(scenario.sizing) },
    {
      sizing: inMode(sizing),
      basicBlocks: mode === 'aux' && resized !== own ? own : undefined,
      beforeWatch: beforeWatch && { ...beforeWatch, blocks: resized },
    },
  );
}

/** Size shares the run's delays, and starts again from its stalls when those change. */
export function withTimed(scenario: RingScenario, change: Partial<Timed>): RingScenario {
  const { timed, shelved: { sizing } = {} } = scenario;
  return withShelf(adopted({ ...scenario, timed: timed && { ...timed, ...change } }), {
    sizing: sizing && !change.stalls ? { ...sizing, ...sizingDelays(change) } : undefined,
  });
}

/** The run shares Size's delays. One that was made from Size's stall follows that too. */
export function withSizing(scenario: RingScenario, change: Partial<Sizing>): RingScenario {
  const { mode, shelved: { timed } = {} } = scenario;
  const sizing = forEitherMode(scenario.sizing && { ...scenario.sizing, ...change });
  const run = isSameJson(timed, runForSizing(scenario.sizing, mode))
    ? runForSizing(sizing, mode)
    : timed && { ...timed, ...sizingDelays(change) };
  return withShelf({ ...scenario, sizing }, { timed: run });
}

/** Adds one of the hand controls' ops, which have at most a count, to the script and to its text. */
export function withOp(scenario: RingScenario, op: RingOp): RingScenario {
  const { script = [], scriptText } = scenario;
  const line = op.op === 'sample' ? `sample ${op.count}` : op.op;
  const separator = scriptText === '' || scriptText?.endsWith('\n') ? '' : '\n';
  return {
    ...scenario,
    script: [...script, op],
    scriptText: scriptText === undefined ? undefined : scriptText + separator + line,
  };
}

export function withPreset(scenario: RingScenario, preset: Machine, leavesOwn: boolean) {
  const { machine, minBlocks, maxBlocks, ...rest } = scenario;
  const ownMachine = { machine, minBlocks, maxBlocks };
  return withShelf({ ...rest, machine: preset }, leavesOwn ? { ownMachine } : {});
}

export function withOwnMachine(scenario: RingScenario): RingScenario {
  const { machine, minBlocks, maxBlocks } = scenario.shelved?.ownMachine ?? {};
  return withShelf({ ...scenario, machine, minBlocks, maxBlocks }, { ownMachine: undefined });
}
