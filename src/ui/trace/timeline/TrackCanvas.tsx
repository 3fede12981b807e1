import { useEffect, useLayoutEffect, useRef, type PointerEvent } from 'react';
import { threadTrack } from '../../../base/tracks';
import type { PathDetails } from '../../../engine/trace-queries/paths';
import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { showError } from '../../shell/messages';
import { useAnswer } from '../../worker/use-answer';
import { useTrace, useTraceView } from '../session/context';
import { useSelectedPoint } from '../session/use-selected';
import type { ViewStore } from '../session/view-state';
import { CursorLines } from './CursorLines';
import { followDrag, nsAt, shareAcross } from './drag';
import { drawScene } from './draw-scene';
import { HoverArea, type Hover } from './HoverArea';
import { usePalette } from './palette';
import { drawnTrackOf, lineAt, type TimelineRow } from './rows';
import { useTicks } from './Ruler';
import { prepareSurface } from './surface';

/** Grids start on a multiple of this many columns, so that most pans need no new question. */
const TILE_COLUMNS = 256;
const ZOOM_PER_WHEEL_PIXEL = 0.004;
const POINTER_SLACK_PIXELS = 4;

interface TrackCanvasProps {
  rows: TimelineRow[];
  width: number;
  height: number;
  rem: number;
  slice: SliceDetails | undefined;
  path: PathDetails | undefined;
}

function usePictures(rows: TimelineRow[], width: number) {
  const { fromNs, toNs } = useTraceView((view) => view.viewport);
  const stepNs = 2 ** Math.ceil(Math.log2((toNs - fromNs) / width));
  const tileNs = TILE_COLUMNS * stepNs;
  const [first, end] = [Math.floor(fromNs / tileNs) - 1, Math.ceil(toNs / tileNs) + 1];
  const colourBy = useTraceView((view) => view.colourBy);
  const tracks = rows.flatMap((row) => drawnTrackOf(row) ?? []);
  const grid = { fromNs: first * tileNs, stepNs, columns: (end - first) * TILE_COLUMNS };
  // As text, the question stays the same for as long as its contents do.
  const question = JSON.stringify([tracks, grid, colourBy]);
  const { ask, info } = useTrace();
  return useAnswer(width > 0 ? [question, info.tracks] : null, () =>
    ask('trackPictures', tracks, grid, colourBy),
  ).value;
}

/** A trackpad's pinch arrives as the wheel with Ctrl. The plain wheel is left to scroll the tracks. */
function onWheel(view: ViewStore, canvas: HTMLCanvasElement, event: WheelEvent): void {
  const { deltaX, deltaY, clientX } = event;
  if (event.ctrlKey || event.metaKey) {
    const aboutNs = nsAt(view.get().viewport, shareAcross(canvas, clientX));
    view.zoom(Math.exp(deltaY * ZOOM_PER_WHEEL_PIXEL), aboutNs);
  } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
    view.pan((deltaX || deltaY) / canvas.clientWidth);
  } else {
    return;
  }
  event.preventDefault();
}

export function TrackCanvas({ rows, width, height, rem, slice, path }: TrackCanvasProps) {
  const { info, ask, view } = useTrace();
  const viewport = useTraceView((view) => view.viewport);
  const range = useTraceView((view) => view.range);
  const selectedTrack = useTraceView((view) => view.selection?.track);
  const point = useSelectedPoint();
  const span = useTraceView((view) => view.span);
  const pictures = usePictures(rows, width);
  const ticks = useTicks(width, rem);
  const palette = usePalette();
  const canvas = useRef<HTMLCanvasElement>(null);

  useLayoutEffect(() => {
    const surface = prepareSurface(canvas.current, { width, height, rem, palette, viewport });
    if (surface)
      drawScene(surface, {
        info,
        rows,
        pictures,
        ticks,
        range,
        selectedTrack,
        slice,
        point,
        path,
        span,
      });
  });
  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const listener = (event: WheelEvent) => onWheel(view, element, event);
    element.addEventListener('wheel', listener, { passive: false });
    return () => element.removeEventListener('wheel', listener);
  }, [view]);

  const slackNs = (POINTER_SLACK_PIXELS * (viewport.toNs - viewport.fromNs)) / width;
  const rowUnder = ({ nativeEvent: { offsetY } }: PointerEvent) =>
    rows.findLast((row) => offsetY >= row.top && offsetY < row.top + row.height);
  const selectAt = async (row: TimelineRow | undefined, ns: number, y: number) => {
    if (row?.kind === 'group') return view.toggleGroup(row.group);
    const line = row?.kind === 'track' ? lineAt(row, y, rem) : undefined;
    const span = row?.kind === 'track' && line && (await ask('spanAt', row.track, line, ns));
    if (span) return view.selectSpan(row.track, span);
    const hit = row?.kind === 'track' && (await ask('pointAt', row.track, ns, slackNs));
    if (!hit) return view.select(null);
    view.select({ track: hit.thread === undefined ? hit.track : threadTrack(hit.thread), ns });
  };
  const onPointerDown = (press: PointerEvent<HTMLCanvasElement>) => {
    const row = rowUnder(press);
    const { offsetY } = press.nativeEvent;
    followDrag(press, {
      move(start, now) {
        if (press.shiftKey) return view.setRange(nsAt(viewport, start), nsAt(viewport, now));
        view.setViewport({
          fromNs: nsAt(viewport, start - now),
          toNs: nsAt(viewport, 1 + start - now),
        });
      },
      click: (at) => void selectAt(row, nsAt(viewport, at), offsetY).catch(showError),
    });
  };
  const hoverOf = (move: PointerEvent<HTMLElement>): Hover | undefined => {
    const share = shareAcross(move.currentTarget, move.clientX);
    const row = rowUnder(move);
    if (move.buttons !== 0) return undefined;
    view.hover(nsAt(viewport, share));
    return row?.kind === 'track'
      ? { track: row.track, share, x: move.clientX, y: move.clientY }
      : undefined;
  };
  return (
    <HoverArea width={width} slackNs={slackNs} hoverOf={hoverOf}>
      <canvas
        ref={canvas}
        style={{ width, height }}
        role="img"
        aria-label="Timeline. The Threads table and the Selection panel give its figures."
        data-export="tracks"
        data-drawn={pictures !== undefined}
        onPointerDown={onPointerDown}
      />
      <CursorLines />
    </HoverArea>
  );
}
