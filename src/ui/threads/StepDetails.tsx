import { ChevronLeft, ChevronRight } from 'lucide-react';
import { formatCount } from '../../base/units';
import type { Totals } from '../../models/threads/table';
import { IconButton } from '../kit/Button';
import { Facts, Section, StepNote, Verdict } from '../kit/Workbench';
import type { Steps } from './Steps';
import styles from './Steps.module.css';
import { TableTerm } from './terms';
import { verdictOf } from './verdict';

function SoFar({ totals }: { totals: Totals }) {
  return (
    <Section title="So far">
      <Facts
        rows={[
          [<TableTerm key="lookups" name="Lookups" />, formatCount(totals.lookups)],
          ['Cache hits', formatCount(totals.cacheHits)],
          [<TableTerm key="nodes" name="Nodes visited" />, formatCount(totals.nodesVisited)],
          ['Threads created', formatCount(totals.created)],
          ['Live', formatCount(totals.live)],
          ['Dead', formatCount(totals.dead)],
          ['Freed', formatCount(totals.freed)],
        ]}
      />
    </Section>
  );
}

export function StepDetails(props: { steps: Steps; onStep: (step: number) => void }) {
  const { outline, frame, error } = props.steps;
  if (error) return <Verdict tone="bad">{error}</Verdict>;
  if (!outline || !frame) return <Verdict tone="info">Running the ops…</Verdict>;
  return (
    <>
      <Verdict tone="info">{verdictOf(outline)}</Verdict>
      <StepNote source={frame.source}>{frame.text}</StepNote>
      <Section
        title={`Op ${formatCount(frame.opIndex + 1)} of ${formatCount(outline.ops)}`}
        actions={
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous op"
              onClick={() => props.onStep(frame.previousOpEnd)}
            />
            <IconButton
              icon={ChevronRight}
              label="Next op"
              onClick={() => props.onStep(frame.nextOpEnd)}
            />
          </>
        }
      >
        <ol className={styles.ops}>
          {frame.nearbyOps.map(({ index, text }) => (
            <li key={index} aria-current={index === frame.opIndex}>
              <code>{text}</code>
              {formatCount(index + 1)}
            </li>
          ))}
        </ol>
      </Section>
      <SoFar totals={frame.totals} />
    </>
  );
}
