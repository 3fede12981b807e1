import { MAX_COST_NS } from '../../base/threads-settings';
import { formatPercent } from '../../base/units';
import type { DesignResult } from '../../models/threads/compare';
import type { Costs } from '../../scenario/threads';
import { NumberField } from '../kit/fields';
import { Term } from '../kit/Term';
import { Hint, Section, Verdict } from '../kit/Workbench';

const COST_FIELDS: [name: keyof Costs, label: string, hint: string][] = [
  ['workNs', 'Work per event', 'What a worker does after each lookup, with no lock held.'],
  ['lockNs', 'Lock and unlock', 'Each hold of a lock, with the check of last_match.'],
  ['nodeNs', 'Visit a node', 'Each tree node, bucket or chain entry that is read or rehashed.'],
  ['createNs', 'Create a thread', 'Allocating and inserting it, rotations included.'],
  ['removeNs', 'Remove a thread', 'Erasing it, rotations included.'],
];

export function ComparisonVerdict({ designs }: { designs: DesignResult[] }) {
  const [oneTree, mostTrees, hashmaps] = [0, -2, -1].map((at) =>
    formatPercent(designs.at(at)!.simulated.at(-1)!.waitShare, 0),
  );
  return (
    <Verdict tone="info">
      In this simulation, 256 workers wait for locks {oneTree} of their time with one tree,{' '}
      {mostTrees} with 256 trees, and {hashmaps} with today's 8 hashmaps.
    </Verdict>
  );
}

export function CostModel({ costs, onChange }: { costs: Costs; onChange: (costs: Costs) => void }) {
  return (
    <>
      <Section title="Cost model: assumed, not measured">
        {COST_FIELDS.map(([name, label, hint]) => (
          <NumberField
            key={name}
            label={<Term hint={hint}>{label}</Term>}
            unit="ns"
            min={0}
            max={MAX_COST_NS}
            value={costs[name]}
            onChange={(value) => onChange({ ...costs, [name]: value })}
          />
        ))}
        <Hint>
          Workers take the events in order from one queue, each on a CPU of its own. A lock serves
          in order of arrival, and readers share it. Waking a waiter and moving cache lines cost
          nothing here, so real contention is likely to be worse.
        </Hint>
      </Section>
      <Section title="The designs">
        <Hint>
          Trees are Linux 6.1's table, one for each shard. Hashmaps are 6.12's: their last_match is
          always on, and every successful lookup takes the write lock to set it.
        </Hint>
        <Hint>Cache hits, nodes and memory are exact for one worker. Only time is simulated.</Hint>
      </Section>
    </>
  );
}
