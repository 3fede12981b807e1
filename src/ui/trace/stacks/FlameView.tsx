import { FileUp } from 'lucide-react';
import { formatPercent, formatWeight, plural } from '../../../base/units';
import type { Flame } from '../../../engine/stack-queries/flame';
import { Button } from '../../kit/Button';
import { useSize } from '../../kit/use-size';
import { useScope, useTabView, useTraceAnswer } from '../session/context';
import { FlameCanvas } from './FlameCanvas';
import { FrameBar, KindLegend } from './FrameBar';
import { indexOfPath, pathTo, useSettingsWithout, useWeighing } from './settings';
import styles from './Stacks.module.css';

function Totals({ flame }: { flame: Flame }) {
  const { unit } = useWeighing();
  const { whole, idleSamples, unnamedWeight } = flame;
  const [, change] = useTabView('stacks');
  return (
    <>
      <strong>{formatWeight(whole, unit)}</strong>
      <span className={styles.file}>
        {idleSamples > 0 && `Without ${plural(idleSamples, 'sample')} of idle CPUs. `}
        Click a frame to zoom, or use the arrow keys and Enter.
      </span>
      {unnamedWeight > whole / 20 && (
        <Button icon={FileUp} onClick={() => change({ view: 'files' })}>
          {`${formatPercent(unnamedWeight / whole, 0)} ends in unnamed code: add symbols`}
        </Button>
      )}
      <KindLegend />
    </>
  );
}

export function FlameView() {
  const [{ selected: selectedPath }, change] = useTabView('stacks');
  const { unit } = useWeighing();
  const size = useSize();
  const [, { width }] = size;
  const settings = useSettingsWithout('selected', 'toggled');
  const scope = useScope();
  const { value: flame, error } = useTraceAnswer(
    'stacks',
    'flame',
    width > 0 ? [settings, scope, width] : null,
  );
  const frames = flame?.frames ?? [];
  const selected = indexOfPath(frames, selectedPath);
  const found = flame?.foundWeight;
  const overlay = (
    <>
      {(error || flame?.frames.length === 0) && (
        <p className={styles.empty}>{error ?? 'No stacks in this scope.'}</p>
      )}
      {found !== undefined && frames.length > 0 && (
        <output className={styles.found}>
          {`Found in ${formatPercent(found / frames[flame!.zoomedIndex].total)}${flame!.zoomedIndex > 0 ? ' of the zoomed frame' : ''}: ${formatWeight(found, unit)}`}
        </output>
      )}
    </>
  );
  return (
    <FlameCanvas
      picture={flame}
      {...{ size, selected, overlay }}
      label="Flame graph. The Tree view gives the same figures as text."
      onSelect={(frame) => change({ selected: pathTo(frames, frame) })}
      onZoom={(frame) => change({ zoom: pathTo(frames, frame), selected: pathTo(frames, frame) })}
      onReset={() => change({ zoom: undefined, selected: undefined })}
    >
      {(shown) => (
        <FrameBar frame={frames[shown]} whole={flame?.whole ?? 0} isSelected={shown === selected}>
          {flame && <Totals flame={flame} />}
        </FrameBar>
      )}
    </FlameCanvas>
  );
}
