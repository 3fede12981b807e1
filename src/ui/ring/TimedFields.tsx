import { Plus, X } from 'lucide-react';
import type { Choices } from '../../engine/areas/ring';
import type { RingScenario, Stall, Timed } from '../../scenario/ring';
import { IconButton } from '../kit/Button';
import { NumberField, Segmented } from '../kit/fields';
import { Hint, Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { withTimed } from './edits';
import { RingTerm } from './RingTerm';
import { TimeField } from './TimeField';
import styles from './TimedFields.module.css';

export const STALLED = [
  { value: 'reader', label: 'Reader' },
  { value: 'interrupts', label: 'Interrupts' },
] as const;

interface Props {
  scenario: RingScenario;
  timed: Timed;
  choices: Choices;
}

function editTimed({ scenario }: Props, change: Partial<Timed>, merge?: string): void {
  editScenario(withTimed(scenario, change), { merge });
}

function Stalls(props: Props) {
  const { scenario, timed, choices } = props;
  const stalls = timed.stalls ?? [];
  const add = () => {
    const who = scenario.mode === 'aux' ? 'reader' : 'interrupts';
    const quarter = Math.round(timed.durationUs / 4);
    editTimed(props, { stalls: [...stalls, { who, atUs: quarter, forUs: quarter }] });
  };
  return (
    <Section
      title="Stalls"
      actions={
        <IconButton
          icon={Plus}
          label="Add a stall"
          disabled={stalls.length >= choices.maxStalls}
          onClick={add}
        />
      }
    >
      {stalls.length === 0 && <Hint>None: nothing is ever held up.</Hint>}
      {stalls.map((stall, index) => {
        const edit = (change: Partial<Stall>) =>
          editTimed(
            props,
            { stalls: stalls.with(index, { ...stall, ...change }) },
            `stall ${index}`,
          );
        return (
          <div key={index} className={styles.stall} role="group" aria-label={`Stall ${index + 1}`}>
            <div className={styles.who}>
              <Segmented
                label="Who stalls"
                options={STALLED}
                value={stall.who}
                onChange={(who) => edit({ who })}
              />
              <IconButton
                icon={X}
                label="Remove the stall"
                onClick={() => editTimed(props, { stalls: stalls.toSpliced(index, 1) })}
              />
            </div>
            {scenario.mode === 'basic' && stall.who === 'reader' && (
              <Hint>No effect in basic mode, where the handler empties the ring.</Hint>
            )}
            <TimeField label="From" us={stall.atUs} onChange={(atUs) => edit({ atUs })} />
            <TimeField label="For" us={stall.forUs} onChange={(forUs) => edit({ forUs })} />
          </div>
        );
      })}
    </Section>
  );
}

export function TimedFields(props: Props) {
  const now = { ...props.choices.defaults, ...props.timed };
  const set = (key: keyof Timed) => (value: number | undefined) =>
    editTimed(props, { [key]: value }, key);
  return (
    <>
      <Stalls {...props} />
      <Section title="Clock">
        <TimeField
          label="Duration"
          minMs={0.001}
          us={now.durationUs}
          onChange={set('durationUs')}
        />
        <TimeField
          label={<RingTerm name="Interrupt delay" />}
          us={now.interruptDelayUs}
          onChange={set('interruptDelayUs')}
        />
        <TimeField
          label={<RingTerm name="Jitter" />}
          us={now.jitterUs}
          onChange={set('jitterUs')}
        />
        <NumberField
          label="Seed"
          unit=" "
          min={0}
          max={2 ** 32 - 1}
          value={now.seed}
          onChange={set('seed')}
        />
        {props.scenario.mode === 'aux' ? (
          <>
            <TimeField
              label={<RingTerm name="Reader delay" />}
              us={now.readerDelayUs}
              onChange={set('readerDelayUs')}
            />
            <NumberField
              label={<RingTerm name="Reader pace" />}
              unit="/s"
              min={0}
              max={1e9}
              value={now.readerBlocksPerSecond ?? 0}
              onChange={(pace) => set('readerBlocksPerSecond')(pace || undefined)}
            />
          </>
        ) : (
          <TimeField
            label={<RingTerm name="Tick every" />}
            minMs={0.001}
            us={now.tickUs}
            onChange={set('tickUs')}
          />
        )}
      </Section>
    </>
  );
}
