import { formatCount, formatDuration } from '../../base/units';
import type { Choices, Sweep } from '../../engine/areas/ring';
import type { SweepPoint } from '../../models/ring/sweep';
import type { RingScenario, Sizing } from '../../scenario/ring';
import { CopyBlock } from '../kit/CopyBlock';
import { Segmented } from '../kit/fields';
import { Facts, Hint, Section, Verdict } from '../kit/Workbench';
import { editScenario, openScenario } from '../shell/workspace';
import type { Answer } from '../worker/use-answer';
import { RingTerm } from './RingTerm';
import styles from './Sizing.module.css';
import { SweepPlot } from './SweepPlot';
import { STALLED } from './TimedFields';
import { TimeField } from './TimeField';
import { withRoom } from './with-room';

interface AnswerProps {
  answer: Answer<[RingScenario, Sizing], Sweep>;
}

export function SizingFields(props: { scenario: RingScenario; sizing: Sizing; choices: Choices }) {
  const { scenario, sizing, choices } = props;
  const now = { ...choices.defaults, ...sizing };
  const isAux = scenario.mode === 'aux';
  const set = (key: keyof Sizing) => (value: Sizing[typeof key]) =>
    editScenario({ ...scenario, sizing: { ...sizing, [key]: value } }, { merge: key });
  return (
    <Section title={isAux ? 'Stall to survive' : 'Interrupt stall to survive'}>
      {isAux && (
        <Segmented
          label="Who stalls"
          options={STALLED}
          value={sizing.who ?? 'reader'}
          onChange={set('who')}
        />
      )}
      <TimeField label="Worst stall" maxMs={600_000} us={now.stallUs} onChange={set('stallUs')} />
      <TimeField
        label={<RingTerm name="Interrupt delay" />}
        maxMs={10_000}
        us={now.interruptDelayUs}
        onChange={set('interruptDelayUs')}
      />
      {isAux && (
        <TimeField
          label={<RingTerm name="Reader delay" />}
          maxMs={10_000}
          us={now.readerDelayUs}
          onChange={set('readerDelayUs')}
        />
      )}
    </Section>
  );
}

export function SizingPicture({ answer: { value: sweep, question } }: AnswerProps) {
  if (!sweep || !question) return null;
  const [scenario] = question;
  const watch = ({ blocks, timed }: SweepPoint) =>
    openScenario(withRoom({ ...scenario, sizing: undefined, blocks, timed }));
  return (
    <div className={styles.sizing}>
      <SweepPlot sweep={sweep} sizeName={scenario.blocks ? 'present' : 'default'} onWatch={watch} />
      <Section title="Assumed">
        <ul>
          {sweep.assumptions.map((assumption) => (
            <li key={assumption}>{assumption}</li>
          ))}
        </ul>
      </Section>
    </div>
  );
}

function MachineFacts({ setup }: Pick<Sweep, 'setup'>) {
  const { interval, frequency, samplesPerBlock, machine } = setup;
  return (
    <Facts
      rows={[
        ['Interval', `${formatCount(interval)} cycles`],
        ['Frequency', `${formatCount(frequency)} Hz`],
        ['Samples in a block', samplesPerBlock],
        ['A block lasts', formatDuration((1000 * samplesPerBlock * interval) / machine.cpuSpeed)],
      ]}
    />
  );
}

export function SizingDetails({ answer: { value: sweep, error } }: AnswerProps) {
  if (error) return <Verdict tone="bad">{error}</Verdict>;
  if (!sweep) return null;
  const { blocks, setup, verdict, commands, warnings } = sweep;
  return (
    <>
      <Verdict tone={blocks === null ? 'bad' : blocks <= setup.blocks ? 'good' : 'warn'}>
        {verdict}
      </Verdict>
      {commands.length > 0 && (
        <Section title="Smallest safe command">
          <CopyBlock text={commands.join('\n')} />
          {warnings.map((warning) => (
            <Hint key={warning}>{warning}</Hint>
          ))}
        </Section>
      )}
      <Section title="On the chosen machine">
        <MachineFacts setup={setup} />
      </Section>
    </>
  );
}
