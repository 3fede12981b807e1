import { useState } from 'react';
import { DEFAULT_LOAD, LOAD_RANGES, MAX_SHARDS } from '../../base/threads-settings';
import type { Load, ThreadsScenario } from '../../scenario/threads';
import { ExampleList } from '../kit/ExampleList';
import { NumberField, Segmented, Switch } from '../kit/fields';
import { Term } from '../kit/Term';
import { Hint, Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { EXAMPLES, FIRST_SCRIPT } from './examples';
import { ScriptEditor } from './ScriptEditor';
import { TableTerm } from './terms';
import { TraceFeed } from './TraceFeed';

type Feed = Pick<ThreadsScenario, 'script' | 'load' | 'trace'>;

const FEEDS = [
  { value: 'script', label: 'Script' },
  { value: 'load', label: 'Generated' },
  { value: 'trace', label: 'Trace' },
] as const;

const LOAD_FIELDS: [name: keyof Load, label: string, hint: string][] = [
  ['events', 'Events', 'Each looks a thread up and puts it again.'],
  ['threads', 'Threads', 'How many run at once. Each burst picks one at random.'],
  ['threadsPerProcess', 'Threads per process', 'The first of each process is its leader.'],
  ['burst', 'Mean burst', 'Events in a row from one thread: what last_match is for.'],
  ['findPercent', 'Finds, %', 'Lookups of a known thread that use find, with the read lock.'],
  ['exitPercent', 'Exits, %', 'Bursts that end with a remove. A new tid takes the place.'],
  ['tidStride', 'Tid stride', 'The gap between tids. 256 sends them all to one shard.'],
  ['seed', 'Seed', 'The same seed always gives the same load.'],
];

function LoadFields({ load, onChange }: { load: Load; onChange: (load: Load) => void }) {
  return LOAD_FIELDS.map(([name, label, hint]) => (
    <NumberField
      key={name}
      label={<Term hint={hint}>{label}</Term>}
      {...LOAD_RANGES[name]}
      value={load[name]}
      onChange={(value) => onChange({ ...load, [name]: value })}
    />
  ));
}

function FeedFields({ scenario }: { scenario: ThreadsScenario }) {
  const { script, load, trace, ...settings } = scenario;
  // Feeds that were switched away from, so that switching back loses nothing.
  const [shelved, setShelved] = useState<Feed>({ script: FIRST_SCRIPT, load: DEFAULT_LOAD });
  // The feed that goes on running while the Trace tab has nothing to offer yet.
  const [leftForTrace, setLeftForTrace] = useState<Feed[keyof Feed]>();
  const current = script ? 'script' : load ? 'load' : 'trace';
  const shown = leftForTrace === scenario[current] ? 'trace' : current;
  const edit = (feed: Feed) => editScenario({ ...settings, ...feed }, { merge: current });
  const switchTo = (feed: Feed) => {
    setShelved({ ...shelved, [current]: scenario[current] });
    editScenario({ ...settings, ...feed }, { step: 0 });
  };
  const choose = (name: keyof Feed) => {
    setLeftForTrace(name === current || shelved[name] ? undefined : scenario[current]);
    if (name !== current && shelved[name]) switchTo({ [name]: shelved[name] });
  };
  return (
    <Section title="Feed">
      <Segmented label="Feed" options={FEEDS} value={shown} onChange={choose} />
      {shown === 'trace' ? (
        <>
          <TraceFeed taken={trace} onTake={(taken) => switchTo({ trace: taken })} />
          {!trace && <Hint>Until then, the table keeps its last feed.</Hint>}
        </>
      ) : (
        <>
          {script && <ScriptEditor script={script} onChange={(ops) => edit({ script: ops })} />}
          {load && <LoadFields load={load} onChange={(changed) => edit({ load: changed })} />}
        </>
      )}
    </Section>
  );
}

export function Inputs({ scenario }: { scenario: ThreadsScenario }) {
  return (
    <>
      <ExampleList examples={EXAMPLES} current={scenario} />
      <Section title="Table">
        <NumberField
          label={<TableTerm name="Shards" />}
          min={1}
          max={MAX_SHARDS}
          value={scenario.shards}
          onChange={(shards) => editScenario({ ...scenario, shards }, { merge: 'shards' })}
        />
        <Switch
          label={<TableTerm name="last_match" />}
          value={scenario.lastMatch}
          onChange={(lastMatch) => editScenario({ ...scenario, lastMatch })}
        />
      </Section>
      <FeedFields scenario={scenario} />
    </>
  );
}
