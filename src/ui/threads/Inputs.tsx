import { useState } from 'react';
import { LOAD_RANGES, MAX_SHARDS } from '../../base/threads-settings';
import type { Load, TraceLookups } from '../../scenario/threads';
import { ExampleList } from '../kit/ExampleList';
import { NumberField, Segmented, Switch } from '../kit/fields';
import { Term } from '../kit/Term';
import { useWithout } from '../kit/use-without';
import { Hint, Section } from '../kit/Workbench';
import { currentOf, editScenario } from '../shell/workspace';
import { feedOf, withFeed, withTrace, type Feed, type ThreadsPlace } from './edits';
import { EXAMPLES } from './examples';
import { ScriptEditor } from './ScriptEditor';
import { TableTerm } from './terms';
import { TraceFeed } from './TraceFeed';
import { useRedesign } from './use-redesign';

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

const goTo = ({ scenario, step }: ThreadsPlace) => editScenario(scenario, { step });

function takeTrace(trace: TraceLookups): void {
  const place = currentOf('threads');
  if (place) goTo(withTrace(place, trace));
}

function FeedFields(place: ThreadsPlace) {
  const { scenario } = place;
  const { script, load, trace } = scenario;
  // The feed that goes on running while the Trace tab has nothing to offer yet.
  const [leftForTrace, setLeftForTrace] = useState<unknown>();
  const current = feedOf(scenario);
  const shown = leftForTrace === scenario[current] ? 'trace' : current;
  const choose = (feed: Feed) => {
    const chosen = withFeed(place, feed);
    setLeftForTrace(chosen ? undefined : scenario[current]);
    if (chosen && feed !== current) goTo(chosen);
  };
  const editLoad = (changed: Load) => editScenario({ ...scenario, load: changed });
  return (
    <Section title="Feed">
      <Segmented label="Feed" options={FEEDS} value={shown} onChange={choose} />
      {shown === 'trace' ? (
        <>
          <TraceFeed taken={trace} onTake={takeTrace} />
          {!trace && <Hint>Until then, the table keeps its last feed.</Hint>}
        </>
      ) : (
        <>
          {script && <ScriptEditor {...{ scenario, script }} />}
          {load && <LoadFields load={load} onChange={editLoad} />}
        </>
      )}
    </Section>
  );
}

export function Inputs(place: ThreadsPlace) {
  const { scenario } = place;
  const example = useWithout(scenario, 'shelved', 'view');
  const redesign = useRedesign(place);
  return (
    <>
      <ExampleList examples={EXAMPLES} current={example} />
      <Section title="Table">
        <NumberField
          label={<TableTerm name="Shards" />}
          min={1}
          max={MAX_SHARDS}
          value={scenario.shards}
          onChange={(shards) => redesign({ shards }, 'shards')}
        />
        <Switch
          label={<TableTerm name="last_match" />}
          value={scenario.lastMatch}
          onChange={(lastMatch) => redesign({ lastMatch })}
        />
      </Section>
      <FeedFields {...place} />
    </>
  );
}
