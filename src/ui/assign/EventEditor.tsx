import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { MouseEvent } from 'react';
import { flushSync } from 'react-dom';
import { ASSIGN_LIMITS } from '../../base/assign-limits';
import { counterName } from '../../base/counter-names';
import type { AssignPlay } from '../../engine/areas/assign';
import type { AssignScenario } from '../../scenario/assign';
import { Button, IconButton } from '../kit/Button';
import { Switch, TextInput } from '../kit/fields';
import { Badge, Hint, Section } from '../kit/Workbench';
import styles from './EventEditor.module.css';
import { EventName } from './EventName';
import * as edits from './edits';
import { Word } from './terms';

interface Props {
  scenario: AssignScenario;
  /** The answer may be an edit behind the scenario. */
  play: AssignPlay;
  selected: number | null;
  onSelect: (event: number | null) => void;
}

function flagAdvice(play: AssignPlay, index: number): string | undefined {
  const { rival = null, overlap } = play.events.at(index) ?? {};
  if (rival === null) return overlap ? 'This mask does not need the flag.' : undefined;
  return `This mask needs the flag: only some of its counters are shared with ${play.events[rival].name}, which is no lighter.`;
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

function EventFields({ scenario, play, index }: Props & { index: number }) {
  const event = scenario.events[index];
  const change = (fields: Partial<typeof event>, merge?: string) =>
    edits.apply(edits.changeEvent(scenario, index, fields), merge);
  return (
    <div className={styles.fields} ref={reveal}>
      <TextInput
        label="Event name"
        value={event.name}
        maxLength={ASSIGN_LIMITS.nameLength}
        onChange={(name) => change({ name }, `name ${index}`)}
      />
      <div className={styles.mask} role="group" aria-label="Allowed counters">
        {edits.allCounters(scenario.counters).map((counter) => {
          const obstacle = edits.edgeObstacle(scenario, index, counter);
          return (
            <button
              key={counter}
              aria-pressed={edits.allows(event, counter)}
              disabled={obstacle !== undefined}
              title={obstacle}
              onClick={() => edits.apply(edits.toggleEdge(scenario, index, counter))}
            >
              {counterName(counter)}
            </button>
          );
        })}
      </div>
      {(['overlap', 'pair'] as const).map((flag) => (
        <Switch
          key={flag}
          label={<Word term={flag}>{flag === 'pair' ? 'Pair' : 'Overlap flag'}</Word>}
          value={event[flag] ?? false}
          disabled={edits.flagObstacle(event, flag) !== undefined}
          onChange={(isOn) => change({ [flag]: isOn || undefined })}
        />
      ))}
      <Hint>{edits.flagObstacle(event, 'overlap') ?? flagAdvice(play, index)}</Hint>
    </div>
  );
}

function EventRow(props: Props & { index: number }) {
  const { scenario, play, selected, onSelect, index } = props;
  const { name, overlap } = scenario.events[index];
  const isOpen = selected === index;
  const label = name.trim() || `event ${index + 1}`;
  const needsFlag = !overlap && typeof play.events.at(index)?.rival === 'number';
  const mover = (way: 'up' | 'down', to: number) => {
    const isPossible = to >= 0 && to < scenario.events.length;
    const onClick = ({ currentTarget }: MouseEvent) => {
      if (!isPossible) return;
      const list = currentTarget.closest('ol');
      flushSync(() => edits.apply(edits.moveEvent(scenario, index, to)));
      // Focus goes with the event, so that the same key moves it again.
      list?.children[to].querySelector<HTMLElement>(`[data-moves=${way}]`)?.focus();
    };
    return {
      label: `Move ${label} ${way}`,
      'data-moves': way,
      'aria-disabled': !isPossible,
      onClick,
    };
  };
  const remove = () => edits.apply(edits.removeEvent(scenario, index));
  return (
    <li data-open={isOpen}>
      <div className={styles.row}>
        <button
          className={styles.name}
          aria-expanded={isOpen}
          title={`Edit ${label}`}
          onClick={() => onSelect(isOpen ? null : index)}
          aria-label={`Edit ${label}`}
        >
          <EventName name={label} />
        </button>
        {needsFlag && <Badge tone="warn">needs flag</Badge>}
        <IconButton icon={ArrowUp} {...mover('up', index - 1)} />
        <IconButton icon={ArrowDown} {...mover('down', index + 1)} />
        <IconButton icon={Trash2} label={`Remove ${label}`} onClick={remove} />
      </div>
      {isOpen && <EventFields {...props} />}
    </li>
  );
}

export function EventEditor(props: Props) {
  const { scenario } = props;
  const add = () => edits.apply(edits.addEvent(scenario));
  const isFull = scenario.events.length >= ASSIGN_LIMITS.events;
  return (
    <Section
      title="Events, in list order"
      actions={
        <Button
          variant="quiet"
          icon={Plus}
          aria-label="Add an event"
          disabled={isFull}
          onClick={add}
        >
          Add
        </Button>
      }
    >
      <ol className={styles.list}>
        {scenario.events.map((_, index) => (
          <EventRow key={index} {...props} index={index} />
        ))}
      </ol>
    </Section>
  );
}
