import { ClipboardPaste } from 'lucide-react';
import { useState } from 'react';
import { shallow } from 'zustand/shallow';
import { formatCount } from '../../base/units';
import type { PastedMachine } from '../../models/ring/machine-text';
import type { MachinePreset } from '../../models/ring/machines';
import type { RingScenario } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { SelectField, TextArea } from '../kit/fields';
import { Section, Verdict } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { withRoom } from './with-room';

const OWN_MACHINE = -1;

function describe({ machine, minBlocks, maxBlocks }: PastedMachine): string {
  return [
    machine && `${formatCount(machine.cpuSpeed)} cycles per µs`,
    machine?.diagnosticBytes && `diagnostic entries of ${machine.diagnosticBytes} bytes`,
    minBlocks &&
      maxBlocks &&
      `limits of ${formatCount(minBlocks)} and ${formatCount(maxBlocks)} blocks`,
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
  const use = () => {
    editScenario(withRoom({ ...scenario, ...found }));
    onClose();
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
  const chosen = presets.findIndex(({ machine }) => shallow(machine, current));
  const options = presets.map(({ name }, index) => ({ value: index, label: name }));
  if (chosen === OWN_MACHINE) options.push({ value: OWN_MACHINE, label: 'Your own' });
  const choose = (index: number) =>
    editScenario({
      ...scenario,
      machine: presets[index].machine,
      minBlocks: undefined,
      maxBlocks: undefined,
    });
  return (
    <>
      <SelectField label="Machine" options={options} value={chosen} onChange={choose} />
      <Button icon={ClipboardPaste} onClick={() => setIsPasting(true)}>
        Paste <code>lscpumf -i</code>
      </Button>
      {isPasting && <PasteDialog scenario={scenario} onClose={() => setIsPasting(false)} />}
    </>
  );
}
