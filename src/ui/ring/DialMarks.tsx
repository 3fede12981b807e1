import { formatCount } from '../../base/units';
import type { Picture } from '../../models/ring/picture';
import { placeLabels, pointAt, RADIUS } from './dial-geometry';
import styles from './Dial.module.css';
import { useTurning } from './use-turning';

interface Mark {
  name: string;
  block: number;
  /** Where in its block the mark points: 0 is the start. */
  within: number;
  className?: string;
}

function marksOf({ aux, basic, blocks }: Picture): Mark[] {
  if (!aux) return [{ name: 'driver', block: basic?.next ?? 0, within: 0 }];
  return [
    { name: 'tail', block: aux.auxTail % blocks, within: 0, className: styles.readerMark },
    { name: 'head', block: aux.auxHead % blocks, within: 0 },
    { name: 'alert mark', block: aux.alertMark % blocks, within: 0.5, className: styles.alertMark },
    { name: 'empty mark', block: aux.emptyMark % blocks, within: 0.5 },
  ];
}

function Hand({ turns, blocked }: { turns: number; blocked: boolean }) {
  return (
    <path
      d={`M0 ${-RADIUS.inner - 4}l7 ${RADIUS.inner + 4 - RADIUS.hand}h-14z`}
      transform={`rotate(${360 * turns})`}
      className={blocked ? styles.blockedHand : styles.hand}
    />
  );
}

/** The counters as labelled pointers outside the ring, and the hardware as a hand inside it. */
export function DialMarks({ picture, forward }: { picture: Picture; forward: boolean }) {
  const { blocks, hardware, samplesPerBlock, sectors } = picture;
  const marks = marksOf(picture);
  const handAt = hardware ? hardware.block + hardware.slot / samplesPerBlock : 0;
  const [hand, ...turns] = useTurning(
    [handAt, ...marks.map(({ block, within }) => block + within)].map((at) => at / blocks),
    forward,
  );
  const blocked = sectors.some(
    ({ first, blocks: count, overflow }) =>
      overflow > 0 && handAt >= first && handAt < first + count,
  );
  const places = placeLabels(turns);
  return (
    <g className={styles.marks}>
      {marks.map(({ name, block, className }, index) => {
        const { x, y, side } = places[index];
        const tip = pointAt(turns[index], RADIUS.outer);
        const elbow = pointAt(turns[index], RADIUS.label - 6);
        return (
          <g key={name} className={className}>
            <polyline points={`${tip.x},${tip.y} ${elbow.x},${elbow.y} ${x},${y}`} />
            <text x={x + 4 * side} y={y} textAnchor={side > 0 ? 'start' : 'end'}>
              {name} <tspan>{formatCount(block)}</tspan>
            </text>
          </g>
        );
      })}
      {hardware && <Hand turns={hand} blocked={blocked} />}
    </g>
  );
}
