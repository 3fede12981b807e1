import { max } from 'd3';
import { FileUp } from 'lucide-react';
import {
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
} from 'react';
import { formatPercent, formatWeight, plural } from '../../../base/units';
import type { Flame } from '../../../engine/stack-queries/flame';
import { Button } from '../../kit/Button';
import { remPixels, useSize } from '../../kit/use-size';
import { useScope, useTabView, useTraceAnswer } from '../session/context';
import { usePalette } from '../timeline/palette';
import { prepareSurface } from '../timeline/surface';
import { drawFlame, rowPixels } from './draw-flame';
import { FrameBar, KindLegend } from './FrameBar';
import { indexOfPath, pathTo, useSettingsWithout, useWeighing } from './settings';
import styles from './Stacks.module.css';

/** A flame graph has no time axis. */
const NO_TIME = { fromNs: 0, toNs: 1 };

/** The frame that an arrow key leads to, or -1. Frames of one depth follow each other from the left. */
function neighbour({ frames }: Flame, from: number, key: string): number {
  if (key === 'ArrowUp') return frames[from].parent;
  if (key === 'ArrowDown') return frames.findIndex(({ parent }) => parent === from);
  const next = from + (key === 'ArrowLeft' ? -1 : 1);
  return frames[next]?.depth === frames[from].depth ? next : -1;
}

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
  const [measure, { width, height }] = useSize();
  const settings = useSettingsWithout('selected', 'toggled');
  const scope = useScope();
  const { value: flame, error } = useTraceAnswer(
    'stacks',
    'flame',
    width > 0 ? [settings, scope, width] : null,
  );
  const [scrollTop, setScrollTop] = useState(0);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  const rem = remPixels();
  const row = rowPixels(rem);
  const frames = flame?.frames ?? [];
  const selected = indexOfPath(frames, selectedPath);

  useLayoutEffect(() => {
    const surface = prepareSurface(canvas.current, {
      width,
      height,
      rem,
      palette,
      viewport: NO_TIME,
    });
    if (surface && flame) drawFlame(surface, flame, scrollTop, selected);
  }, [flame, width, height, rem, palette, scrollTop, selected]);
  const selectedTop = (frames[selected]?.depth ?? NaN) * row;
  useEffect(() => {
    const element = scroller.current;
    if (
      element &&
      (selectedTop < element.scrollTop ||
        selectedTop + 2 * row > element.scrollTop + element.clientHeight)
    )
      element.scrollTo({ top: selectedTop - element.clientHeight / 3 });
  }, [selectedTop, row]);

  const frameAt = ({ x, y }: { x: number; y: number }) =>
    frames.findIndex(
      ({ depth, left, width: share }) =>
        depth === Math.floor((y + scrollTop) / row) &&
        x >= left * width &&
        x < (left + share) * width,
    );
  const pointOf = ({ nativeEvent }: MouseEvent) => ({
    x: nativeEvent.offsetX,
    y: nativeEvent.offsetY,
  });
  const zoomTo = (index: number) =>
    change({ zoom: pathTo(frames, index), selected: pathTo(frames, index) });
  const onKeyDown = (event: KeyboardEvent) => {
    if (!flame || frames.length === 0) return;
    const from = selected < 0 ? flame.zoomedIndex : selected;
    if (event.key === 'Enter') zoomTo(from);
    else if (event.key === 'Escape' && (flame.zoomedIndex > 0 || selected >= 0))
      change({ zoom: undefined, selected: undefined });
    else if (event.key.startsWith('Arrow')) {
      const next = neighbour(flame, from, event.key);
      if (next >= 0) change({ selected: pathTo(frames, next) });
    } else return;
    event.preventDefault();
    setPointer(undefined);
  };
  const hovered = pointer ? frameAt(pointer) : -1;
  const shown = hovered >= 0 ? hovered : selected;
  const found = flame?.foundWeight;
  return (
    <>
      <div className={styles.picture}>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- an application takes keys */}
        <div
          ref={scroller}
          className={styles.scroller}
          role="application"
          aria-label="Flame graph. The Tree view gives the same figures as text."
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the arrow keys move among its frames
          tabIndex={0}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        >
          <div ref={measure} className={styles.window}>
            <canvas
              ref={canvas}
              style={{ width, height, cursor: hovered >= 0 ? 'pointer' : undefined }}
              data-frames={flame?.frames.length}
              onPointerMove={(move) => setPointer(pointOf(move))}
              onPointerLeave={() => setPointer(undefined)}
              onClick={(click) => frameAt(pointOf(click)) >= 0 && zoomTo(frameAt(pointOf(click)))}
            />
          </div>
          <div
            style={{
              height: Math.max(((max(frames, ({ depth }) => depth) ?? 0) + 1) * row - height, 0),
            }}
          />
        </div>
        {(error || flame?.frames.length === 0) && (
          <p className={styles.empty}>{error ?? 'No stacks in this scope.'}</p>
        )}
        {found !== undefined && frames.length > 0 && (
          <output className={styles.found}>
            {`Found in ${formatPercent(found / frames[flame!.zoomedIndex].total)}${flame!.zoomedIndex > 0 ? ' of the zoomed frame' : ''}: ${formatWeight(found, unit)}`}
          </output>
        )}
      </div>
      <FrameBar frame={frames[shown]} whole={flame?.whole ?? 0} isSelected={shown === selected}>
        {flame && <Totals flame={flame} />}
      </FrameBar>
    </>
  );
}
