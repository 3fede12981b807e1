import { formatPercent, plural } from '../../base/units';
import type { Outline } from '../../models/threads/walkthrough';

export function verdictOf({ totals, shardsUsed }: Outline): string {
  const { lookups, cacheHits, nodesVisited } = totals;
  if (lookups === 0) return 'Nothing is looked up: feed the table a findnew.';
  const walks = lookups - cacheHits;
  const opening = `The run makes ${plural(lookups, 'lookup')} in ${plural(shardsUsed, 'shard')}`;
  if (lookups === 1) return `${opening}, which finds its tree empty.`;
  const share = cacheHits === 0 ? 'none' : formatPercent(cacheHits / lookups, 0);
  const visits =
    walks === 1
      ? `the one walk of a tree visits ${plural(nodesVisited, 'node')}`
      : `a walk of a tree visits ${(nodesVisited / walks).toFixed(1)} nodes on average`;
  return `${opening}: last_match answers ${share}, and ${visits}.`;
}
