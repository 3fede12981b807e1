import styles from './plots.module.css';

export interface Tick {
  at: number;
  label: string;
}

interface AxesProps {
  /** The plotting area, in pixels. */
  box: { left: number; right: number; top: number; bottom: number };
  x: Tick[];
  y: Tick[];
}

export function Axes({ box, x, y }: AxesProps) {
  return (
    <g className={styles.axes} aria-hidden>
      {y.map(({ at, label }) => (
        <g key={at}>
          <line x1={box.left} x2={box.right} y1={at} y2={at} />
          <text x={box.left} dx="-0.5em" y={at} dy="0.33em" textAnchor="end">
            {label}
          </text>
        </g>
      ))}
      {x.map(({ at, label }) => (
        <text key={at} x={at} y={box.bottom} dy="1.5em" textAnchor="middle">
          {label}
        </text>
      ))}
    </g>
  );
}
