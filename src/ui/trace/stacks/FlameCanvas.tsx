import { max } from 'd3';
import {
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import type { FlameFrame } from '../../../engine/stack-queries/flame';
import { remPixels, type useSize } from '../../kit/use-size';
import { usePalette } from '../timeline/palette';
import { prepareSurface } from '../timeline/surface';
import { drawFlame, rowPixels, type FlamePicture } from './draw-flame';
import styles from './Stacks.module.css';

/** A flame graph has no time axis. */
const NO_TIME = { fromNs: 0, toNs: 1 };

/** The frame that an arrow key leads to, or -1. Frames of one depth follow each other from the left. */
function neighbour(frames: readonly FlameFrame[], from: number, key: string): number {
  if (key === 'ArrowUp') return frames[from].parent;
  if (key === 'ArrowDown') return frames.findIndex(({ parent }) => parent === from);
  const next = from + (key === 'ArrowLeft' ? -1 : 1);
  return frames[next]?.depth === frames[from].depth ? next : -1;
}

/** Frames go by their index. */
interface FlameCanvasProps {
  picture: FlamePicture | undefined;
  size: ReturnType<typeof useSize>;
  label: string;
  selected: number;
  onSelect: (frame: number) => void;
  onZoom: (frame: number) => void;
  onReset: () => void;
  /** What lies over the picture. */
  overlay?: ReactNode;
  /** The line beneath it, about the frame under the pointer or else the selected one. */
  children: (shown: number) => ReactNode;
}

export function FlameCanvas({
  picture,
  size: [measure, { width, height }],
  label,
  selected,
  onSelect,
  onZoom,
  onReset,
  overlay,
  children,
}: FlameCanvasProps) {
  const [scrollTop, setScrollTop] = useState(0);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  const rem = remPixels();
  const row = rowPixels(rem);
  const frames = picture?.frames ?? [];

  useLayoutEffect(() => {
    const surface = prepareSurface(canvas.current, {
      width,
      height,
      rem,
      palette,
      viewport: NO_TIME,
    });
    if (surface && picture) drawFlame(surface, picture, scrollTop, selected);
  }, [picture, width, height, rem, palette, scrollTop, selected]);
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
  const onKeyDown = (event: KeyboardEvent) => {
    if (!picture || frames.length === 0) return;
    const from = selected < 0 ? picture.zoomedIndex : selected;
    if (event.key === 'Enter') onZoom(from);
    else if (event.key === 'Escape' && (picture.zoomedIndex > 0 || selected >= 0)) onReset();
    else if (event.key.startsWith('Arrow')) {
      const next = neighbour(frames, from, event.key);
      if (next >= 0) onSelect(next);
    } else return;
    event.preventDefault();
    setPointer(undefined);
  };
  const hovered = pointer ? frameAt(pointer) : -1;
  return (
    <>
      <div className={styles.picture}>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- an application takes keys */}
        <div
          ref={scroller}
          className={styles.scroller}
          role="application"
          aria-label={label}
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the arrow keys move among its frames
          tabIndex={0}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        >
          <div ref={measure} className={styles.window}>
            <canvas
              ref={canvas}
              style={{ width, height, cursor: hovered >= 0 ? 'pointer' : undefined }}
              data-frames={picture?.frames.length}
              onPointerMove={(move) => setPointer(pointOf(move))}
              onPointerLeave={() => setPointer(undefined)}
              onClick={(click) => frameAt(pointOf(click)) >= 0 && onZoom(frameAt(pointOf(click)))}
            />
          </div>
          <div
            style={{
              height: Math.max(((max(frames, ({ depth }) => depth) ?? 0) + 1) * row - height, 0),
            }}
          />
        </div>
        {overlay}
      </div>
      {children(hovered >= 0 ? hovered : selected)}
    </>
  );
}
