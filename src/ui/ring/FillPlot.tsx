import { area, curveLinear, curveStepAfter, least, line, pointer, scaleLinear } from 'd3';
import { formatCount, formatDuration, formatPercent, plural } from '../../base/units';
import type { PlotPoint } from '../../models/ring/outline';
import type { Frame } from '../../models/ring/playback';
import { remPixels, useSize } from '../kit/use-size';
import { Axes } from './Axes';
import styles from './plots.module.css';

interface FillPlotProps {
  plot: PlotPoint[];
  frame: Frame;
  onStep: (step: number) => void;
}

export function FillPlot({ plot, frame, onStep }: FillPlotProps) {
  const [ref, { width, height }] = useSize();
  const rem = remPixels();
  const box = {
    left: 2.5 * rem,
    right: width - 4.5 * rem,
    top: 1.25 * rem,
    bottom: height - 1.25 * rem,
  };
  const last = plot[plot.length - 1];
  const x = scaleLinear([0, Math.max(last.x, 1)], [box.left, box.right]);
  const fill = scaleLinear([0, 1], [box.bottom, box.top]);
  const lost = scaleLinear([0, Math.max(last.lost, 1)], [box.bottom, box.top]);
  const isTimed = frame.timeUs !== null;
  const curve = isTimed ? curveLinear : curveStepAfter;
  const xOf = (point: PlotPoint) => x(point.x);
  const fillArea = area(xOf, box.bottom, (point) => fill(point.fill)).curve(curve);
  const lostLine = line(xOf, (point) => lost(point.lost)).curve(curve);
  const cursor = x(frame.timeUs ?? frame.position);
  const xLabel = (value: number) =>
    isTimed && value > 0 ? formatDuration(1000 * value) : formatCount(value);
  const seek = (pixel: number) =>
    onStep(least(plot, (point) => Math.abs(xOf(point) - pixel))?.position ?? 0);
  const peak = Math.max(...plot.map((point) => point.fill));
  return (
    <svg
      ref={ref}
      className={styles.seekable}
      role="img"
      aria-label={`Fill and loss: the ring is at most ${formatPercent(peak, 0)} full, and ${plural(last.lost, 'sample')} lost`}
      onPointerDown={({ nativeEvent, currentTarget }) =>
        seek(pointer(nativeEvent, currentTarget)[0])
      }
    >
      {width > 0 && (
        <>
          <Axes
            box={box}
            x={x
              .ticks(6)
              .filter(Number.isInteger)
              .map((value) => ({ at: x(value), label: xLabel(value) }))}
            y={[0, 0.5, 1].map((share) => ({ at: fill(share), label: formatPercent(share, 0) }))}
          />
          <path d={fillArea(plot) ?? ''} className={styles.fillArea} />
          <path d={fillArea.lineY1()(plot) ?? ''} className={styles.fillLine} />
          {last.lost > 0 && <path d={lostLine(plot) ?? ''} className={styles.lossLine} />}
          <line x1={cursor} x2={cursor} y1={box.top} y2={box.bottom} className={styles.cursor} />
          <text x={box.left} y={box.top} dy="-0.6em" className={styles.title}>
            Slots that hold an unread sample, by {isTimed ? 'time' : 'step'}
            {last.lost > 0 && '. Dashed: samples lost so far, on a scale of its own'}
          </text>
          <text
            x={box.right}
            y={lost(last.lost)}
            className={last.lost > 0 ? styles.lossText : styles.title}
          >
            <tspan dx="0.5em" dy="0.33em">
              {formatCount(last.lost)}
            </tspan>
            <tspan {...(last.lost > 0 ? { x: box.right, dy: '1.2em' } : {})} dx="0.5em">
              lost
            </tspan>
          </text>
        </>
      )}
    </svg>
  );
}
