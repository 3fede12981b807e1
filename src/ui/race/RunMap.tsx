import { max } from 'd3';
import type { RacePlay } from '../../engine/areas/race';
import styles from './RunMap.module.css';

interface Point {
  a: number;
  b: number;
}

const WIDTH = 260;
const HEIGHT = 170;
const MARGIN = 18;

function pointsOf(moves: string): Point[] {
  return Array.from({ length: moves.length + 1 }, (_, made) => {
    const a = moves.slice(0, made).replaceAll('B', '').length;
    return { a, b: made - a };
  });
}

/** Every interleaving as a path on a grid, with the run on show drawn over them. */
export function RunMap({ play, step }: { play: RacePlay; step: number }) {
  const { lattice, programs } = play;
  const edges = lattice.map((edge) => ({
    ...edge,
    to: edge.actor === 'A' ? { a: edge.a + 1, b: edge.b } : { a: edge.a, b: edge.b + 1 },
  }));
  const columns = max(edges, ({ to }) => to.a) ?? 1;
  const rows = max(edges, ({ to }) => to.b) ?? 1;
  const x = ({ a }: Point) => MARGIN + (a * (WIDTH - MARGIN - 6)) / columns;
  const y = ({ b }: Point) => MARGIN + (b * (HEIGHT - MARGIN - 6)) / rows;
  const through = (points: Point[]) => `M${points.map((p) => `${x(p)} ${y(p)}`).join('L')}`;
  const run = pointsOf(play.moves);
  const here = run[step];

  return (
    <figure className={styles.map}>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Map of all interleavings. So far A has made ${here.a} moves and B ${here.b}.`}
      >
        <text x={MARGIN} y={9}>
          {programs.A.name} moves →
        </text>
        <text transform={`translate(3 ${MARGIN}) rotate(90)`}>{programs.B.name} moves →</text>
        <path className={styles.ahead} d={through(run)} />
        <path className={styles.made} d={through(run.slice(0, step + 1))} />
        {edges.map((edge) => (
          <path
            key={`${edge.a} ${edge.b} ${edge.actor}`}
            className={styles.edge}
            data-bad={edge.bad === 0 ? 'none' : edge.bad === edge.runs ? 'all' : 'some'}
            d={through([edge, edge.to])}
          >
            <title>{`${edge.bad} of the ${edge.runs} runs with this move go wrong`}</title>
          </path>
        ))}
        <circle className={styles.here} r={4} style={{ translate: `${x(here)}px ${y(here)}px` }} />
      </svg>
      <figcaption>
        Runs that go wrong:
        {(['none', 'some', 'all'] as const).map((share) => (
          <span key={share}>
            <svg viewBox="0 0 14 4" aria-hidden>
              <path className={styles.edge} data-bad={share} d="M1 2H13" />
            </svg>
            {share}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
