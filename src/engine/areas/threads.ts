import { compareDesigns } from '../../models/threads/compare';
import { opsOf } from '../../models/threads/feed';
import { runOps } from '../../models/threads/result';
import { formatOp } from '../../models/threads/script-text';
import type { TableDesign } from '../../models/threads/table';
import {
  type FrameRequest,
  frameOf,
  outlineOf,
  sameStepIn,
} from '../../models/threads/walkthrough';
import { parseWith } from '../../scenario/parse';
import { type Op, type ThreadsScenario, threadsSchema } from '../../scenario/threads';

export { parseScript } from '../../models/threads/script-text';

function comparisonOf(scenario: ThreadsScenario, ops: Op[]) {
  const costs = scenario.compare;
  return costs && { costs, designs: compareDesigns(scenario, ops, costs) };
}

function checked(input: ThreadsScenario) {
  const scenario = parseWith(threadsSchema, input);
  return [scenario, opsOf(scenario)] as const;
}

/** What `perfloupe run` prints. */
export function run(scenario: ThreadsScenario) {
  const ops = opsOf(scenario);
  const comparison = comparisonOf(scenario, ops);
  return { ...runOps(scenario, ops), ...(comparison && { comparison }) };
}

export const outline = (scenario: ThreadsScenario) => outlineOf(...checked(scenario));

export const frame = (scenario: ThreadsScenario, request: FrameRequest) =>
  frameOf(...checked(scenario), request);

/** Where a step of the scenario lies when the same feed runs on another design. */
export const stepIn = (design: TableDesign, scenario: ThreadsScenario, step: number) =>
  sameStepIn(design, ...checked(scenario), step);

export const compare = (scenario: ThreadsScenario) => comparisonOf(...checked(scenario));

export const formatScript = (script: Op[]) => script.map(formatOp).join('\n');
