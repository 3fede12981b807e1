import { ASSIGN_LIMITS, KERNEL_STACK_DEPTH } from '../../base/assign-limits';
import type { AssignScenario } from '../../scenario/assign';
import { NumberField } from '../kit/fields';
import { Section } from '../kit/Workbench';
import { apply, resize } from './edits';
import { Word } from './terms';

const BANK_LABELS = [
  ['general', 'General counters'],
  ['fixed', 'Fixed counters'],
  ['metrics', 'Topdown metrics'],
] as const;

export function PmuFields({ scenario }: { scenario: AssignScenario }) {
  return (
    <Section title="PMU and search">
      {BANK_LABELS.map(([bank, label]) => (
        <NumberField
          key={bank}
          label={label}
          value={scenario.counters[bank] ?? 0}
          min={0}
          max={ASSIGN_LIMITS[bank]}
          onChange={(count) => apply(resize(scenario, bank, count), bank)}
        />
      ))}
      <NumberField
        label={<Word term="gpmax" />}
        value={scenario.maxGeneral ?? scenario.counters.general}
        min={0}
        max={ASSIGN_LIMITS.maxGeneral}
        onChange={(maxGeneral) => apply({ ...scenario, maxGeneral }, 'gpmax')}
      />
      <NumberField
        label={<Word term="stack">Stack depth</Word>}
        value={scenario.stackDepth ?? KERNEL_STACK_DEPTH}
        min={0}
        max={ASSIGN_LIMITS.stackDepth}
        onChange={(stackDepth) => apply({ ...scenario, stackDepth }, 'stack')}
      />
    </Section>
  );
}
