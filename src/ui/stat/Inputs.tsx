import { ClipboardPaste, Search } from 'lucide-react';
import { useState } from 'react';
import { STAT_LIMITS } from '../../base/stat-limits';
import { plural } from '../../base/units';
import type { describeMachine } from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { ExampleList } from '../kit/ExampleList';
import { NumberField, SelectField, Switch } from '../kit/fields';
import { Term } from '../kit/Term';
import { Hint, Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { showError } from '../shell/messages';
import { callEngine } from '../worker/model-engine';
import { useEngine } from '../worker/use-engine';
import { EXAMPLES } from './examples';
import { GlossaryDialog } from './GlossaryDialog';
import { PasteDialog, type PasteKind } from './PasteDialog';
import type { Pasting } from './use-pasting';

type Machine = Awaited<ReturnType<typeof describeMachine>>;

function CounterFacts({ machine: { general, fixed, fixedName, htBug } }: { machine: Machine }) {
  const fixedHint = fixedName
    ? `The cycle counter (${fixedName}) counts only cycles.`
    : 'A fixed counter counts one thing: instructions (fixed0), cycles (fixed1), reference cycles (fixed2) or a part of topdown (from fixed3).';
  return (
    <Hint>
      {`${general} `}
      <Term hint="A general counter (gp0, gp1, …) is programmed for an event. Some events may use only some of them.">
        general
      </Term>
      {` and ${fixed || 'no'} `}
      <Term hint={fixedHint}>fixed</Term>
      {htBug ? ' counters, with the ' : ' counters'}
      {htBug && (
        <Term hint="Events 0xd0 to 0xd3 leak counts into the sibling thread. While one is on, the kernel gives each thread half of the general counters.">
          HT bug
        </Term>
      )}
    </Hint>
  );
}

/** A guest may be given fewer counters than its CPU has. */
function CounterFields({ scenario, machine }: { scenario: StatScenario; machine: Machine }) {
  const { general, fixed, mostFixed, assumesCounters } = machine;
  const set = (counters?: StatScenario['counters']) => editScenario({ ...scenario, counters });
  return (
    <>
      <NumberField
        label="General counters"
        value={general}
        min={0}
        max={STAT_LIMITS.counters}
        onChange={(count) => set({ general: count, fixed: scenario.counters?.fixed })}
      />
      {mostFixed > 0 && general > 0 && (
        <NumberField
          label="Fixed counters"
          value={fixed}
          min={0}
          max={mostFixed}
          onChange={(count) => set({ general, fixed: count })}
        />
      )}
      <Hint>
        {assumesCounters
          ? 'Assumed. dmesg tells the real numbers. '
          : general === 0 && 'It has no PMU. '}
        <Button
          variant="link"
          onClick={() => set(assumesCounters ? { general, fixed } : undefined)}
        >
          {assumesCounters ? 'They are right' : 'Reset'}
        </Button>
      </Hint>
    </>
  );
}

interface InputProps {
  scenario: StatScenario;
  machine?: Machine;
  onSubmit: Pasting['onSubmit'];
}

export function Inputs({ scenario, machine, onSubmit }: InputProps) {
  const cpus = useEngine('stat', 'cpuChoices', []).value ?? [];
  const [pasting, setPasting] = useState<PasteKind>();
  const [isSearching, setSearching] = useState(false);
  const edit = (change: Partial<StatScenario>) => editScenario({ ...scenario, ...change });
  const options = cpus.map(({ id, title, vendor }) => ({
    value: id,
    label: `${vendor} ${title}`,
  }));
  const isListed = (id: string) => options.some(({ value }) => value === id);
  const cpu = isListed(scenario.cpu) ? scenario.cpu : (machine?.id ?? scenario.cpu);
  if (!isListed(cpu)) options.unshift({ value: cpu, label: cpu });
  const setsCounters = scenario.guest === true || scenario.counters !== undefined;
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
          onChange={(id) =>
            void callEngine('stat', 'withCpu', scenario, id).then(editScenario, showError)
          }
        />
        {machine && !setsCounters && <CounterFacts machine={machine} />}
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
        <Switch
          label={
            <Term hint="A virtual machine has the counters that its hypervisor gives it: all, some or none.">
              Guest
            </Term>
          }
          value={scenario.guest ?? false}
          onChange={(guest) => edit({ guest: guest || undefined, counters: undefined })}
        />
        {machine && setsCounters && <CounterFields scenario={scenario} machine={machine} />}
        <Button icon={Search} onClick={() => setSearching(true)}>
          Find an event or metric
        </Button>
      </Section>
      <Section title="Paste or drop">
        {pasteButton('cpu', 'lscpu, cpuinfo or dmesg')}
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
        <PasteDialog
          kind={pasting}
          {...{ scenario, onSubmit }}
          onClose={() => setPasting(undefined)}
        />
      )}
      {isSearching && (
        <GlossaryDialog
          glossary={machine?.glossary ?? []}
          scenario={scenario}
          onClose={() => setSearching(false)}
        />
      )}
    </>
  );
}
