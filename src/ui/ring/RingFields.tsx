import { DEFAULT_FREQUENCY } from '../../base/ring-sizes';
import { formatCount } from '../../base/units';
import type { Choices } from '../../engine/areas/ring';
import type { Setup } from '../../models/ring/setup';
import type { RingScenario } from '../../scenario/ring';
import { NumberField, Segmented, SelectField } from '../kit/fields';
import { Term } from '../kit/Term';
import { Hint, Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { withBlocks, withMode } from './edits';
import { MachineField } from './MachineField';

const MODES = [
  { value: 'aux', label: 'AUX' },
  { value: 'basic', label: 'Basic' },
] as const;

const MODES_HINT =
  'AUX mode (event rbd000) takes basic and diagnostic entries in perf’s AUX area, which perf record copies. In basic mode (rb0000, or sampled cycles) the driver owns the ring and empties it in its handler.';

interface Props {
  scenario: RingScenario;
  /** The defaults that apply; missing until a scenario has run. */
  setup?: Setup;
  choices: Choices;
}

function BlocksField({ scenario, setup, choices }: Props) {
  const value = scenario.blocks ?? setup?.blocks ?? 2;
  const onChange = (blocks: number) =>
    editScenario(withBlocks(scenario, blocks), { merge: 'blocks' });
  if (scenario.mode === 'basic') {
    return <NumberField label="Blocks" min={1} max={choices.maxBlocks} {...{ value, onChange }} />;
  }
  const powers = Array.from({ length: Math.log2(choices.maxBlocks) }, (_, power) => 2 << power);
  const options = [...new Set([...powers, value])].map((each) => ({
    value: each,
    label: formatCount(each),
  }));
  return <SelectField label="Blocks" {...{ value, onChange, options }} />;
}

function SlotsField({ scenario, setup }: Props) {
  return (
    <NumberField
      label="Slots in a block"
      min={1}
      max={126}
      value={scenario.samplesPerBlock ?? setup?.samplesPerBlock ?? 1}
      onChange={(slots) => {
        // The machine's own number goes on following the machine and the mode.
        const samplesPerBlock = slots === setup?.machineSlots ? undefined : slots;
        editScenario({ ...scenario, samplesPerBlock }, { merge: 'slots' });
      }}
    />
  );
}

function RateField({ scenario, setup }: Props) {
  const { period, frequency = DEFAULT_FREQUENCY } = scenario;
  const edit = (rate: Partial<RingScenario>) =>
    editScenario({ ...scenario, ...rate }, { merge: 'rate' });
  if (period !== undefined) {
    return (
      <NumberField
        label="Period (cycles)"
        min={1}
        max={1e12}
        value={period}
        onChange={(cycles) => edit({ period: cycles })}
      />
    );
  }
  return (
    <>
      <NumberField
        label="Frequency (Hz)"
        min={1}
        max={1e6}
        value={frequency}
        onChange={(hertz) => edit({ frequency: hertz })}
      />
      {setup && setup.frequency !== frequency && (
        <Hint>The driver makes that {formatCount(setup.frequency)} Hz.</Hint>
      )}
    </>
  );
}

export function RingFields(props: Props) {
  const { scenario, choices } = props;
  return (
    <Section
      title={<Term hint={MODES_HINT}>Ring</Term>}
      actions={
        <Segmented
          label="Mode"
          options={MODES}
          value={scenario.mode}
          onChange={(mode) => editScenario(withMode(scenario, mode))}
        />
      }
    >
      <BlocksField {...props} />
      <SlotsField {...props} />
      <RateField {...props} />
      <MachineField scenario={scenario} presets={choices.machines} />
    </Section>
  );
}
