import { line, scaleLinear, scaleLog } from 'd3';
import { formatCount, plural } from '../../base/units';
import type { Sweep } from '../../engine/areas/ring';
import type { SweepPoint } from '../../models/ring/sweep';
import { remPixels, useSize } from '../kit/use-size';
import { Axes } from './Axes';
import styles from './plots.module.css';

function describe({ blocks, safe, lost, disabled }: SweepPoint): string {
  const harm = `${plural(lost, 'sample')} lost${disabled ? ', and the recording ends' : ''}`;
  return `${plural(blocks, 'block')}: ${safe ? 'safe' : harm}. Watch it.`;
}

function Point(props: {
  point: SweepPoint;
  x: number;
  y: number;
  rem: number;
  onWatch: () => void;
}) {
  const { point, x, y, rem, onWatch } = props;
  return (
    <g
      role="button"
      tabIndex={0}
      className={point.safe ? styles.safePoint : styles.lossPoint}
      transform={`translate(${x} ${y}) scale(${rem / 16})`}
      onClick={onWatch}
      onKeyDown={({ key }) => (key === 'Enter' || key === ' ') && onWatch()}
    >
      <title>{describe(point)}</title>
      <circle r={11} className={styles.target} />
      {point.safe ? <circle r={4.5} /> : <path d="M-4 -4L4 4M4 -4L-4 4" />}
    </g>
  );
}

interface SweepPlotProps {
  sweep: Sweep;
  /** What to call the size that the scenario has. */
  sizeName: string;
  onWatch: (point: SweepPoint) => void;
}

export function SweepPlot({ sweep, sizeName, onWatch }: SweepPlotProps) {
  const [ref, { width, height }] = useSize();
  const rem = remPixels();
  const { points, setup, blocks } = sweep;
  const box = { left: 4.75 * rem, right: width - rem, top: 2 * rem, bottom: height - 2.75 * rem };
  const sizes = points.map((point) => point.blocks);
  const isAux = setup.mode === 'aux';
  const x = (isAux ? scaleLog : scaleLinear)(
    [sizes[0], sizes[sizes.length - 1]],
    [box.left + 1.5 * rem, box.right - 1.5 * rem],
  );
  const y = scaleLinear(
    [0, Math.max(1, ...points.map(({ lost }) => 1.08 * lost))],
    [box.bottom, box.top],
  ).nice();
  const ticks = (values: number[], scale: (value: number) => number) =>
    values
      .filter(Number.isInteger)
      .map((value) => ({ at: scale(value), label: formatCount(value) }));
  const guides = [
    { size: setup.blocks, name: sizeName, drop: 1, className: styles.guide },
    { size: blocks ?? 0, name: 'smallest safe', drop: 2.4, className: styles.safeGuide },
  ].filter(({ size }) => sizes.includes(size));
  return (
    <svg ref={ref} className={styles.plot} role="group" aria-label="Samples lost against size">
      {width > 0 && points.length > 0 && (
        <>
          {blocks !== null && (
            <rect
              x={x(blocks)}
              y={box.top}
              width={box.right - x(blocks)}
              height={box.bottom - box.top}
              className={styles.safeZone}
            />
          )}
          <Axes box={box} x={ticks(isAux ? sizes : x.ticks(7), x)} y={ticks(y.ticks(5), y)} />
          <text y={box.top} dy="-1.2em" className={styles.title}>
            Samples lost by the end of the stall
            {isAux && '; at each × the event is disabled, and all later ones are lost too'}
          </text>
          <text
            x={(box.left + box.right) / 2}
            y={height}
            dy="-0.3em"
            textAnchor="middle"
            className={styles.title}
          >
            Blocks of 4 KiB for each CPU. Pick a point to watch its worst case.
          </text>
          {guides.map(({ size, name, drop, className }) => {
            const side = x(size) > box.right - 9 * rem ? -1 : 1;
            return (
              <g key={name} className={className}>
                <line x1={x(size)} x2={x(size)} y1={box.top} y2={box.bottom} />
                <text
                  x={x(size)}
                  y={box.top}
                  dx={`${0.5 * side}em`}
                  dy={`${drop + 0.3}em`}
                  textAnchor={side > 0 ? 'start' : 'end'}
                >
                  {name}: {formatCount(size)}
                </text>
              </g>
            );
          })}
          <path
            d={
              line<SweepPoint>(
                (point) => x(point.blocks),
                (point) => y(point.lost),
              )(points) ?? ''
            }
            className={styles.sweepLine}
          />
          {points.map((point) => (
            <Point
              key={point.blocks}
              point={point}
              x={x(point.blocks)}
              y={y(point.lost)}
              rem={rem}
              onWatch={() => onWatch(point)}
            />
          ))}
        </>
      )}
    </svg>
  );
}
