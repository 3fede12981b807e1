import { ClipboardPaste } from 'lucide-react';
import { useState, type MouseEvent } from 'react';
import { shallow } from 'zustand/shallow';
import { formatCount } from '../../base/units';
import type { PastedMachine } from '../../models/ring/machine-text';
import type { MachinePreset } from '../../models/ring/machines';
import type { RingScenario } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { SelectField, TextArea } from '../kit/fields';
import { Hint, Section, Verdict } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { withOwnMachine, withPreset } from './edits';

const OWN_MACHINE = -1;

function describe({ machine, minBlocks, maxBlocks }: PastedMachine): string {
  return [
    machine && `${formatCount(machine.cpuSpeed)} cycles per µs`,
    machine?.diagnosticBytes && `diagnostic entries of ${machine.diagnosticBytes} bytes`,
    minBlocks && `a minimum of ${formatCount(minBlocks)} blocks`,
    maxBlocks && `a limit of ${formatCount(maxBlocks)} blocks`,
  ]
    .filter(Boolean)
    .join(', ');
}

function PasteDialog({ scenario, onClose }: { scenario: RingScenario; onClose: () => void }) {
  const [text, setText] = useState('');
  const { value, error, pending } = useEngine(
    'ring',
    'parseMachine',
    text.trim() ? [text, scenario.mode] : null,
  );
  const found = text.trim() && !error ? value : undefined;
  const use = ({ currentTarget }: MouseEvent) => {
    editScenario({ ...scenario, ...found });
    // Closed this way, a dialog gives focus back to the button that opened it.
    currentTarget.closest('dialog')?.close();
  };
  return (
    <Dialog title="Your machine" onClose={onClose}>
      <Section title="Output of lscpumf -i">
        <TextArea
          label="Output of lscpumf -i"
          placeholder="Paste the output of lscpumf -i, or /proc/service_levels"
          rows={14}
          value={text}
          onChange={setText}
        />
        {error && <Verdict tone="bad">{error}</Verdict>}
        {found && <Verdict tone="good">{describe(found)}.</Verdict>}
        <Button variant="primary" disabled={!found || pending} onClick={use}>
          Use this machine
        </Button>
      </Section>
    </Dialog>
  );
}

export function MachineField({
  scenario,
  presets,
}: {
  scenario: RingScenario;
  presets: MachinePreset[];
}) {
  const [isPasting, setIsPasting] = useState(false);
  const current = scenario.machine ?? presets[0].machine;
  const hasOwnLimits = scenario.minBlocks !== undefined || scenario.maxBlocks !== undefined;
  const chosen = hasOwnLimits
    ? OWN_MACHINE
    : presets.findIndex(({ machine }) => shallow(machine, current));
  const options = presets.map(({ name }, index) => ({ value: index, label: name }));
  if (chosen === OWN_MACHINE || scenario.shelved?.ownMachine) {
    options.push({ value: OWN_MACHINE, label: 'Your own' });
  }
  const choose = (index: number) =>
    editScenario(
      index === OWN_MACHINE
        ? withOwnMachine(scenario)
        : withPreset(scenario, presets[index].machine, chosen === OWN_MACHINE),
    );
  return (
    <>
      <SelectField label="Machine" options={options} value={chosen} onChange={choose} />
      {hasOwnLimits && <Hint>It has {describe(scenario)}.</Hint>}
      <Button icon={ClipboardPaste} onClick={() => setIsPasting(true)}>
        Paste <code>lscpumf -i</code>
      </Button>
      {isPasting && <PasteDialog scenario={scenario} onClose={() => setIsPasting(false)} />}
    </>
  );
}
