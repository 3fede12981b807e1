import { formatCount, formatTimestamp } from '../../base/units';
import type { Picture } from '../../models/ring/picture';
import type { RingScenario } from '../../scenario/ring';
import { Facts, Section, StepNote, Verdict } from '../kit/Workbench';
import { address } from './hex';
import { RingTerm } from './RingTerm';
import { RunActions } from './RunActions';
import type { Run } from './use-run';

type Rows = Parameters<typeof Facts>[0]['rows'];

function positionRows({ aux, basic, blocks }: Picture): Rows {
  const counter = (value: number) =>
    `${formatCount(value)}${value >= blocks ? ` (block ${formatCount(value % blocks)})` : ''}`;
  if (basic) {
    return [
      [<RingTerm key="next" name="Driver at" />, `block ${formatCount(basic.next)}`],
      [<RingTerm key="average" name="Overflow average" />, formatCount(basic.overflowAverage)],
    ];
  }
  if (!aux) return [];
  return [
    [<RingTerm key="tail" name="Tail" />, counter(aux.auxTail)],
    [<RingTerm key="head" name="Head" />, counter(aux.auxHead)],
    [<RingTerm key="alert" name="Alert mark" />, counter(aux.alertMark)],
    [<RingTerm key="empty" name="Empty mark" />, counter(aux.emptyMark)],
  ];
}

function registerRows({ hardware }: Picture): Rows {
  return (['tear', 'dear'] as const).map((register) => [
    <RingTerm key={register} name={register === 'tear' ? 'TEAR' : 'DEAR'} />,
    hardware ? <code key={register}>{address(hardware[register])}</code> : 'stopped',
  ]);
}

function countRows({ counts, aux }: Picture): Rows {
  const auxRows: Rows = [
    [<RingTerm key="overwritten" name="Overwritten" />, formatCount(counts.overwritten)],
    [<RingTerm key="stale" name="Stale slots read" />, formatCount(counts.stale)],
  ];
  return [
    ['Taken', formatCount(counts.produced)],
    ['Delivered', formatCount(counts.delivered)],
    ['In the ring', formatCount(counts.buffered)],
    [<RingTerm key="lost" name="Dropped" />, formatCount(counts.lost)],
    ...auxRows.slice(0, aux ? 2 : 1),
    [
      <RingTerm key="swaps" name="Swaps" />,
      `${formatCount(counts.swaps)} (${formatCount(counts.retries)} failed)`,
    ],
  ];
}

export function RunDetails(props: { scenario: RingScenario; run: Run }) {
  const { outline, frame, error } = props.run;
  return (
    <>
      {error ? (
        <Verdict tone="bad">{error}</Verdict>
      ) : (
        outline && <Verdict tone={outline.verdict.tone}>{outline.verdict.sentence}</Verdict>
      )}
      <RunActions scenario={props.scenario} hasLoss={outline?.verdict.tone === 'bad'} />
      {frame && (
        <>
          <StepNote source={frame.kernelFunction ?? undefined}>
            {frame.timeUs !== null && (
              <strong>{`${formatTimestamp(0n, 1000 * frame.timeUs, 6)} s`}: </strong>
            )}
            {frame.sentence}
          </StepNote>
          <Section title="Positions">
            <Facts rows={[...positionRows(frame.picture), ...registerRows(frame.picture)]} />
          </Section>
          <Section title="Samples so far">
            <Facts rows={countRows(frame.picture)} />
          </Section>
        </>
      )}
    </>
  );
}
