import type { Picture } from '../../models/ring/picture';
import { Button } from '../kit/Button';
import { NumberField, Segmented } from '../kit/fields';
import { remPixels, useSize } from '../kit/use-size';
import { BlockTables } from './BlockTables';
import { Dial } from './Dial';
import { DialLegend } from './DialLegend';
import { FillPlot } from './FillPlot';
import styles from './RunPicture.module.css';
import { TrailerBytes } from './TrailerBytes';
import type { Run } from './use-run';

const PANES = [
  { value: 'plot', label: 'Fill and loss' },
  { value: 'tables', label: 'Block tables' },
  { value: 'trailer', label: 'Trailer' },
] as const;
type Pane = (typeof PANES)[number]['value'];

const TWO_CARDS_REM = 72;

function BlockPicker({ picture, run }: { picture: Picture; run: Run }) {
  return (
    <div className={styles.picker}>
      {run.picked !== null && (
        <Button variant="quiet" onClick={() => run.show({ block: undefined })}>
          Follow the steps
        </Button>
      )}
      <NumberField
        label="Show block"
        min={0}
        max={picture.blocks - 1}
        value={picture.trailer.block}
        onChange={(block) => run.show({ block })}
      />
    </div>
  );
}

export function RunPicture({ run, onStep }: { run: Run; onStep: (step: number) => void }) {
  const [ref, { width }] = useSize();
  const { outline, frame, forward, show } = run;
  const chosen = run.pane ?? 'plot';
  const setChosen = (next: Pane) => show({ pane: next === 'plot' ? undefined : next });
  const pick = (block: number) => show({ block });
  if (!outline || !frame) return null;
  const { picture } = frame;
  const plotHasOwnCard = width >= TWO_CARDS_REM * remPixels();
  const pane = plotHasOwnCard && chosen === 'plot' ? 'tables' : chosen;
  const panes = plotHasOwnCard ? PANES.slice(1) : PANES;
  const plot = <FillPlot plot={outline.plot} frame={frame} onStep={onStep} />;
  const inspect = (block: number) => show({ block, pane: run.pane ?? 'trailer' });
  return (
    <div ref={ref} className={styles.run}>
      <div className={styles.ring}>
        <Dial frame={frame} forward={forward} onPick={inspect} />
        <DialLegend picture={picture} />
      </div>
      <div className={styles.cards}>
        {plotHasOwnCard && <div className={styles.plotCard}>{plot}</div>}
        <div className={styles.card}>
          <div className={styles.tabs}>
            <Segmented label="Below the ring" options={panes} value={pane} onChange={setChosen} />
            {pane !== 'plot' && <BlockPicker picture={picture} run={run} />}
          </div>
          {pane === 'plot' && plot}
          {pane === 'tables' && <BlockTables picture={picture} onPick={pick} />}
          {pane === 'trailer' && <TrailerBytes trailer={picture.trailer} />}
        </div>
      </div>
    </div>
  );
}
