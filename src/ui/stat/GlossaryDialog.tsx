import { group } from 'd3';
import { useState } from 'react';
import { messageOf } from '../../base/input-error';
import { plural } from '../../base/units';
import type { GlossaryEntry } from '../../models/counters/glossary/glossary';
import type { StatScenario } from '../../scenario/stat';
import { Dialog } from '../kit/Dialog';
import { Segmented, TextInput } from '../kit/fields';
import { Hint, Verdict } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';
import { search } from './completion';
import { EntryText } from './EntryText';
import styles from './Glossary.module.css';

const MOST_SHOWN = 100;

interface GlossaryProps {
  glossary: readonly GlossaryEntry[];
  scenario: StatScenario;
  onClose: () => void;
}

export function GlossaryDialog({ glossary, scenario, onClose }: GlossaryProps) {
  const [query, setQuery] = useState('');
  const [option, setOption] = useState<GlossaryEntry['option']>('-e');
  const [outcome, setOutcome] = useState<{ text: string; isRefusal?: boolean }>();
  const found = group(search(glossary, query), (entry) => entry.option);
  const entries = found.get(option) ?? [];
  const add = (entry: GlossaryEntry) =>
    callEngine('stat', 'withName', scenario.events, entry).then(
      (events) => {
        editScenario({ ...scenario, events });
        setOutcome({ text: `Added ${entry.option} ${entry.name}.` });
      },
      (error: unknown) => setOutcome({ text: messageOf(error), isRefusal: true }),
    );
  const options = [
    { value: '-e', label: plural(found.get('-e')?.length ?? 0, 'event') },
    {
      value: '-M',
      label: plural(found.get('-M')?.length ?? 0, 'metric or group', 'metrics and groups'),
    },
  ] as const;
  return (
    <Dialog title="Events and metrics" onClose={onClose}>
      <div className={styles.glossary}>
        <div className={styles.search}>
          <TextInput
            label="Search"
            placeholder="A name, or words: tlb miss"
            value={query}
            onChange={setQuery}
          />
          <Segmented label="Kind" value={option} options={options} onChange={setOption} />
        </div>
        <ul aria-label="Found">
          {entries.slice(0, MOST_SHOWN).map((entry) => (
            <li key={entry.name}>
              <button type="button" onClick={() => void add(entry)}>
                <EntryText entry={entry} />
              </button>
            </li>
          ))}
        </ul>
        <Hint>
          {entries.length > MOST_SHOWN && `These are the first ${MOST_SHOWN}. `}
          {entries.length > 0
            ? 'Pick one to add it to the command.'
            : 'Nothing of this kind is found on this CPU.'}
        </Hint>
        {outcome && <Verdict tone={outcome.isRefusal ? 'bad' : 'info'}>{outcome.text}</Verdict>}
      </div>
    </Dialog>
  );
}
