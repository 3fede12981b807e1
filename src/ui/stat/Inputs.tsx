import { ClipboardPaste } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../base/units';
import type { describeMachine } from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { ExampleList } from '../kit/ExampleList';
import { SelectField, Switch } from '../kit/fields';
import { Term } from '../kit/Term';
import { Hint, Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { EXAMPLES } from './examples';
import { PasteDialog, type PasteKind } from './PasteDialog';

type Machine = Awaited<ReturnType<typeof describeMachine>>;

const VENDORS = { intel: 'Intel', amd: 'AMD' };

function CounterFacts({ machine: { general, fixed, htBug } }: { machine: Machine }) {
  return (
    <Hint>
      {`${general} `}
      <Term hint="A general counter (gp0, gp1, …) is programmed for an event. Some events may use only some of them.">
        general
      </Term>
      {` and ${fixed || 'no'} `}
      <Term hint="A fixed counter counts one thing: instructions (fixed0), cycles (fixed1), reference cycles (fixed2) or topdown slots (fixed3).">
        fixed
      </Term>
      {htBug ? ' counters, with the ' : ' counters'}
      {htBug && (
        <Term hint="Events 0xd0 to 0xd3 leak counts into the sibling thread. While one is on, the kernel gives each thread half of the general counters.">
          HT bug
        </Term>
      )}
    </Hint>
  );
}

export function Inputs({ scenario, machine }: { scenario: StatScenario; machine?: Machine }) {
  const cpus = useEngine('stat', 'cpuChoices', []).value ?? [];
  const [pasting, setPasting] = useState<PasteKind>();
  const edit = (change: Partial<StatScenario>) => editScenario({ ...scenario, ...change });
  const options = cpus.map(({ id, title, vendor }) => ({
    value: id,
    label: `${VENDORS[vendor]} ${title}`,
  }));
  const isListed = (id: string) => options.some(({ value }) => value === id);
  const cpu = isListed(scenario.cpu) ? scenario.cpu : (machine?.id ?? scenario.cpu);
  if (!isListed(cpu)) options.unshift({ value: cpu, label: cpu });
  const added = Object.keys(scenario.extraEvents ?? {}).length;
  const pasteButton = (kind: PasteKind, label: string) => (
    <Button icon={ClipboardPaste} onClick={() => setPasting(kind)}>
      {label}
    </Button>
  );
  return (
    <>
      <Section title="Machine">
        <SelectField
          label="CPU"
          value={cpu}
          options={options}
          onChange={(id) => edit({ cpu: id })}
        />
        {machine && <CounterFacts machine={machine} />}
        <Switch
          label={
            <Term hint="Hyper-Threading, as set in firmware. Without it, Intel cores up to Cascade Lake have 8 general counters in place of 4.">
              SMT
            </Term>
          }
          value={scenario.smt}
          onChange={(smt) => edit({ smt })}
        />
        <Switch
          label={
            <Term hint="The hard-lockup detector keeps a pinned cycles event on every CPU. It is on if /proc/sys/kernel/nmi_watchdog reads 1.">
              NMI watchdog
            </Term>
          }
          value={scenario.watchdog}
          onChange={(watchdog) => edit({ watchdog })}
        />
      </Section>
      <Section title="Paste or drop">
        {pasteButton('cpu', 'lscpu or /proc/cpuinfo')}
        {pasteButton('output', 'Output of perf stat')}
        {pasteButton('events', "A vendor's event JSON")}
        {added > 0 && (
          <Hint>
            {`${plural(added, 'event')} added. `}
            <Button variant="link" onClick={() => edit({ extraEvents: undefined })}>
              Remove
            </Button>
          </Hint>
        )}
      </Section>
      <ExampleList examples={EXAMPLES} current={scenario} />
      {pasting && (
        <PasteDialog kind={pasting} scenario={scenario} onClose={() => setPasting(undefined)} />
      )}
    </>
  );
}
