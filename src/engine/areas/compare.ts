/** The Compare tab's questions. The worker that is asked holds one side, and reaches the other through the page. */
import type { ScopeChoice } from '../../analysis/scope';
import { compareSides } from '../compare/changes';
import { flameDifference } from '../compare/flame-difference';
import { askBoth, askerOf, Side, type AskSide, type Both } from '../compare/side';
import { pairedTable } from '../compare/tables';
import { currentAnalysis } from '../open-analysis';

export interface Sides {
  own: ScopeChoice;
  other: ScopeChoice;
  isOtherAfter: boolean;
}

type AskOther = (scope: ScopeChoice, question: string, args: unknown[]) => Promise<unknown>;

/** The latest two, which are both sides where ranges of this trace are compared. */
let kept: { key: string; owner: object; side: Side }[] = [];

function sideFor(scope: ScopeChoice): Side {
  const [key, owner] = [JSON.stringify(scope), currentAnalysis()];
  const entry = kept.find((each) => each.key === key && each.owner === owner) ?? {
    key,
    owner,
    side: new Side(owner, scope),
  };
  kept = [entry, ...kept.filter((each) => each !== entry)].slice(0, 2);
  return entry.side;
}

/** For the worker that holds the other side. */
export const answer: AskOther = (scope, question, args) =>
  (askerOf(sideFor(scope)) as (...given: unknown[]) => Promise<unknown>)(question, ...args);

/** With no `askOther`, the other side is a range of this trace. */
function sidesOf({ own, other, isOtherAfter }: Sides, askOther: AskOther = answer): Both<AskSide> {
  const remote = ((question, ...args) => askOther(other, question, args)) as AskSide;
  return isOtherAfter ? [askerOf(sideFor(own)), remote] : [remote, askerOf(sideFor(own))];
}

export const changes = (sides: Sides, askOther?: AskOther) =>
  compareSides(sidesOf(sides, askOther));

export const latency = (sides: Sides, askOther: AskOther | undefined, id: string) =>
  askBoth(sidesOf(sides, askOther), (ask) => ask('latency', id));

export const table = (sides: Sides, askOther: AskOther | undefined, kind: 'spans' | 'locks') =>
  pairedTable(sidesOf(sides, askOther), kind);

export const flame = (
  sides: Sides,
  askOther: AskOther | undefined,
  weight: string,
  zoom: readonly string[],
  pixels: number,
) => flameDifference(sidesOf(sides, askOther), weight, zoom, pixels);
