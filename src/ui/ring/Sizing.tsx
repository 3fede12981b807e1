import { MAX_SIZING_DELAY_US, MAX_SIZING_STALL_US } from '../../base/ring-sizes';
import { formatCount, formatDuration, plural } from '../../base/units';
import type { Choices, Sweep } from '../../engine/areas/ring';
import type { SweepPoint } from '../../models/ring/sweep';
import type { RingScenario, Sizing } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { CopyBlock } from '../kit/CopyBlock';
import { Segmented } from '../kit/fields';
import { Facts, Hint, Section, Verdict } from '../kit/Workbench';
import { currentOf, editScenario, openScenario } from '../shell/workspace';
import { showError } from '../shell/messages';
import { callEngine } from '../worker/model-engine';
import type { Answer } from '../worker/use-answer';
import { sizingForRun, withAdvice, withWatch } from './drives';
import { withSizing } from './edits';
import { RingTerm } from './RingTerm';
import styles from './Sizing.module.css';
import { SweepPlot } from './SweepPlot';
import { STALLED } from './TimedFields';
import { TimeField } from './TimeField';

interface AnswerProps {
  scenario: RingScenario;
  answer: Answer<[RingScenario, Sizing], Sweep>;
}

export function SizingFields(props: { scenario: RingScenario; sizing: Sizing; choices: Choices }) {
  const { scenario, sizing, choices } = props;
  const now = { ...choices.defaults, ...sizing };
  const isAux = scenario.mode === 'aux';
  const set = (key: keyof Sizing) => (value: Sizing[typeof key]) =>
    editScenario(withSizing(scenario, { [key]: value }), { merge: key });
  const run = scenario.shelved?.timed;
  const worst = run?.stalls?.length ? sizingForRun(run, scenario.mode) : undefined;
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
      <TimeField
        label="Worst stall"
        maxMs={MAX_SIZING_STALL_US / 1000}
        us={now.stallUs}
        onChange={set('stallUs')}
      />
      {worst && <Hint>The timed run’s worst lasts {formatDuration(1000 * worst.stallUs)}.</Hint>}
      <TimeField
        label={<RingTerm name="Interrupt delay" />}
        maxMs={MAX_SIZING_DELAY_US / 1000}
        us={now.interruptDelayUs}
        onChange={set('interruptDelayUs')}
      />
      {isAux && (
        <TimeField
          label={<RingTerm name="Reader delay" />}
          maxMs={MAX_SIZING_DELAY_US / 1000}
          us={now.readerDelayUs}
          onChange={set('readerDelayUs')}
        />
      )}
    </Section>
  );
}

export function SizingPicture({ scenario, answer: { value: sweep } }: AnswerProps) {
  if (!sweep) return null;
  const watch = (point: SweepPoint) => openScenario(withWatch(scenario, point));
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

/** The advice on show may be for the settings before a number that this very click committed. */
async function applyAdvice({ answer }: AnswerProps): Promise<void> {
  const scenario = currentOf('ring')?.scenario;
  if (!scenario?.sizing) return;
  const { blocks } =
    answer.value && !answer.pending
      ? answer.value
      : await callEngine('ring', 'sweep', scenario, scenario.sizing);
  if (blocks === null || currentOf('ring')?.scenario !== scenario) return;
  const applied = withAdvice(scenario, blocks);
  openScenario(applied.scenario, applied.step);
}

export function SizingDetails(props: AnswerProps) {
  const { scenario, answer } = props;
  if (answer.error) return <Verdict tone="bad">{answer.error}</Verdict>;
  if (!answer.value) return null;
  const { blocks, lowerFrequency, setup, verdict, commands, caveats, warnings } = answer.value;
  return (
    <>
      <Verdict tone={blocks === null ? 'bad' : blocks <= setup.blocks ? 'good' : 'warn'}>
        {verdict}
      </Verdict>
      {blocks !== null && (
        <Button
          variant="primary"
          title="Give the ring this size, and run it by time"
          onClick={() => void applyAdvice(props).catch(showError)}
        >
          Apply {plural(blocks, 'block')} and watch
        </Button>
      )}
      {lowerFrequency !== null && (
        <Button
          variant="primary"
          onClick={() =>
            editScenario({ ...scenario, frequency: lowerFrequency, period: undefined })
          }
        >
          Size it for {formatCount(lowerFrequency)} Hz
        </Button>
      )}
      {caveats.map((caveat) => (
        <Verdict key={caveat} tone="warn">
          {caveat}
        </Verdict>
      ))}
      {setup.samplesPerBlock !== setup.machineSlots && (
        <Button onClick={() => editScenario({ ...scenario, samplesPerBlock: undefined })}>
          Use the machine’s {plural(setup.machineSlots, 'slot')}
        </Button>
      )}
      {commands.length > 0 && (
        <Section title="Smallest safe command">
          <CopyBlock text={commands.join('\n')} />
          {warnings.map((warning) => (
            <Hint key={warning}>{warning}</Hint>
          ))}
        </Section>
      )}
      <Section title="This ring">
        <MachineFacts setup={setup} />
      </Section>
    </>
  );
}
