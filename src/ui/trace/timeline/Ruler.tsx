import { useLayoutEffect, useRef } from 'react';
import { useClockBase } from '../common/labels';
import { useTrace, useTraceView } from '../session/context';
import { followDrag, nsAt } from './drag';
import { drawRange } from './draw-scene';
import { usePalette } from './palette';
import { prepareSurface } from './surface';
import { ticksOf } from './ticks';
import styles from './Timeline.module.css';

const HEIGHT_REM = 1.5;

export function useTicks(width: number, rem: number) {
  const viewport = useTraceView((view) => view.viewport);
  return ticksOf(viewport, useClockBase(), width / rem);
}

export function Ruler({ width, rem }: { width: number; rem: number }) {
  const { view } = useTrace();
  const viewport = useTraceView((view) => view.viewport);
  const range = useTraceView((view) => view.range);
  const ticks = useTicks(width, rem);
  const palette = usePalette();
  const canvas = useRef<HTMLCanvasElement>(null);

  useLayoutEffect(() => {
    const height = HEIGHT_REM * rem;
    const surface = prepareSurface(canvas.current, { width, height, rem, palette, viewport });
    if (!surface) return;
    const { context, xOf } = surface;
    drawRange(surface, range, 0.2);
    for (const { ns, label } of ticks) {
      context.fillStyle = palette.colour('line-strong');
      context.fillRect(xOf(ns), height / 4, 1, height);
      context.fillStyle = palette.colour('text-muted');
      if (xOf(ns) + 4 + context.measureText(label).width < width)
        context.fillText(label, xOf(ns) + 4, height / 2 + 1);
    }
  });

  return (
    <canvas
      ref={canvas}
      className={styles.ruler}
      style={{ width, height: `${HEIGHT_REM}rem` }}
      role="img"
      aria-label={`Ruler, with ticks from ${ticks[0]?.label} to ${ticks.at(-1)?.label}`}
      data-export="ruler"
      onPointerDown={(press) =>
        followDrag(press, {
          move: (start, now) => view.setRange(nsAt(viewport, start), nsAt(viewport, now)),
          click: () => view.set({ range: null }),
        })
      }
    />
  );
}
