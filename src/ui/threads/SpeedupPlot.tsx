import { line, scaleLog } from 'd3';
import type { DesignResult } from '../../models/threads/compare';
import { remPixels, useSize } from '../kit/use-size';
import styles from './Comparison.module.css';
import { designName } from './designs';

/** In a sixteenth of a rem, as is the whole drawing. */
const MARGIN = { left: 40, right: 16, top: 8, bottom: 34 };
const DASHES = ['2 3', '8 3', 'none', '8 3 2 3', '1 6'];
const SPEEDUP_TICKS = [1, 4, 16, 64, 256];

const lineStyle = (index: number) => ({
  stroke: `var(--series-${index + 1})`,
  strokeDasharray: DASHES[index],
});

function speedups({ simulated }: DesignResult): [workers: number, speedup: number][] {
  return simulated.map(({ workers, elapsedNs }) => [
    workers,
    elapsedNs ? simulated[0].elapsedNs / elapsedNs : 1,
  ]);
}

export function SpeedupPlot({ designs }: { designs: DesignResult[] }) {
  const [ref, pixels] = useSize();
  const [width, height] = [pixels.width, pixels.height].map((size) => (size * 16) / remPixels());
  const x = scaleLog([1, 256], [MARGIN.left, width - MARGIN.right]);
  const y = scaleLog([1, 256], [height - MARGIN.bottom, MARGIN.top]).clamp(true);
  const path = line(
    ([workers]) => x(workers),
    ([, speedup]) => y(speedup),
  );
  return (
    <figure className={styles.plot}>
      <figcaption>
        <h2>Simulated speed-up over one worker</h2>
        {designs.map((design, index) => (
          <span key={designName(design)}>
            <svg viewBox="0 0 24 6" aria-hidden>
              <path d="M0 3H24" style={lineStyle(index)} />
            </svg>
            {designName(design)}
          </span>
        ))}
      </figcaption>
      <div ref={ref}>
        {width > 0 && (
          <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Speed-up against workers">
            {SPEEDUP_TICKS.map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line x1={x(1)} x2={x(256)} />
                <text x={x(1) - 6} y={4} textAnchor="end">{`${tick}×`}</text>
              </g>
            ))}
            {designs[0].simulated.map(({ workers }) => (
              <text key={workers} x={x(workers)} y={y(1) + 16} textAnchor="middle">
                {workers}
              </text>
            ))}
            <text x={x(16)} y={height - 3} textAnchor="middle">
              workers
            </text>
            {designs.map((design, index) => (
              <path key={designName(design)} d={path(speedups(design))!} style={lineStyle(index)} />
            ))}
          </svg>
        )}
      </div>
    </figure>
  );
}
