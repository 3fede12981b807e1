import { useLayoutEffect, useRef, type PointerEvent } from 'react';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { followDrag, shareAcross } from './drag';
import { usePalette } from './palette';
import { hatchOf, prepareSurface } from './surface';
import styles from './Timeline.module.css';

const HEIGHT_REM = 2;
const COLUMN_PIXELS = 2;
const HANDLE_PIXELS = 5;

/** How busy the CPUs were over the whole trace, with the viewport as a brush. */
export function Overview({ width, rem }: { width: number; rem: number }) {
  const { info, view } = useTrace();
  const { durationNs } = info;
  const viewport = useTraceView((view) => view.viewport);
  const palette = usePalette();
  const canvas = useRef<HTMLCanvasElement>(null);
  const busy = useTraceAnswer(
    'trace',
    'overview',
    width > 0 ? [Math.ceil(width / COLUMN_PIXELS)] : null,
  ).value;

  useLayoutEffect(() => {
    const height = HEIGHT_REM * rem;
    const surface = prepareSurface(canvas.current, {
      width,
      height,
      rem,
      palette,
      viewport: { fromNs: 0, toNs: durationNs },
    });
    if (!surface || !busy) return;
    const { context, xOf } = surface;
    const cpuCount = new Set([...info.cpus, ...info.gaps.map(({ cpu }) => cpu)]).size || 1;
    context.fillStyle = palette.colour('cpu-busy');
    busy.forEach((cpus, column) => {
      const [left, right] = [column, column + 1].map((edge) =>
        xOf((edge * durationNs) / busy.length),
      );
      context.fillRect(left, height, right - left, (-(height - 3) * cpus) / cpuCount);
    });
    context.fillStyle = hatchOf(surface, palette.colour('bad'));
    // From the top, a stripe for each CPU that has gaps.
    const gapCpus = [...new Set(info.gaps.map(({ cpu }) => cpu))];
    for (const { cpu, fromNs, toNs } of info.gaps) {
      const stripe = height / cpuCount;
      context.fillRect(
        xOf(fromNs),
        gapCpus.indexOf(cpu) * stripe,
        Math.max(xOf(toNs) - xOf(fromNs), 1),
        stripe,
      );
    }
  }, [busy, width, rem, palette, info, durationNs]);

  const [from, to] = [
    viewport.fromNs / (durationNs || 1),
    Math.min(viewport.toNs / (durationNs || 1), 1),
  ];
  const show = (one: number, other: number) =>
    view.setViewport({
      fromNs: Math.min(one, other) * durationNs,
      toNs: Math.max(one, other) * durationNs,
    });
  const onPointerDown = (press: PointerEvent<HTMLDivElement>) => {
    const at = shareAcross(press.currentTarget, press.clientX);
    const isNear = (edge: number) => Math.abs(at - edge) * width < HANDLE_PIXELS;
    const isWide = (to - from) * width > 3 * HANDLE_PIXELS;
    const anchor = isWide && isNear(from) ? to : isWide && isNear(to) ? from : undefined;
    const slides =
      anchor === undefined && to - from < 1 && ((at > from && at < to) || isNear(from));
    const within = (share: number) => Math.min(Math.max(share, 0), 1);
    followDrag(press, {
      move: (start, now) =>
        slides ? show(from + now - start, to + now - start) : show(anchor ?? start, within(now)),
      click: (middle) => show(middle - (to - from) / 2, middle + (to - from) / 2),
    });
  };
  return (
    <div
      className={styles.overview}
      style={{ width, height: `${HEIGHT_REM}rem` }}
      onPointerDown={onPointerDown}
    >
      <canvas
        ref={canvas}
        role="img"
        aria-label="Busy CPUs over the whole trace"
        data-export="overview"
      />
      <div
        className={styles.brush}
        style={{ left: `${100 * from}%`, width: `${100 * (to - from)}%` }}
      />
    </div>
  );
}
