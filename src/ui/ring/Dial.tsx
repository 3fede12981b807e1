import { formatCount, plural } from '../../base/units';
import type { Picture } from '../../models/ring/picture';
import type { Frame } from '../../models/ring/playback';
import { arcPath, HALF_HEIGHT, HALF_WIDTH, RADIUS } from './dial-geometry';
import styles from './Dial.module.css';
import { DialMarks } from './DialMarks';
import { DialSectors } from './DialSectors';

function statusOf({ running, alertPending }: Picture): string {
  if (!running) return 'stopped';
  return alertPending ? 'alert pending' : 'sampling';
}

/** Whose the blocks are: the reader's up to the head, then the hardware's up to the empty mark. */
function Zones({ aux, blocks }: Picture) {
  if (!aux) return null;
  const zones = [
    { from: aux.auxTail, to: aux.auxHead, className: styles.published },
    { from: aux.auxHead, to: aux.emptyMark + 1, className: styles.ready },
  ];
  return zones.map(
    ({ from, to, className }) =>
      to > from && (
        <path
          key={className}
          d={arcPath(from / blocks, to / blocks, RADIUS.zone)}
          className={className}
        />
      ),
  );
}

function Hub({ picture }: { picture: Picture }) {
  const { blocks, samplesPerBlock, hardware, alertPending } = picture;
  return (
    <g className={styles.hub}>
      <text y={-30} className={styles.hubSize}>
        {plural(blocks, 'block')}
      </text>
      <text y={-10}>of {plural(samplesPerBlock, 'slot')}</text>
      <text y={16} className={alertPending ? styles.hubAlert : styles.hubStatus}>
        {statusOf(picture)}
      </text>
      {hardware && (
        <text y={35}>
          block {formatCount(hardware.block)}, slot {hardware.slot}
        </text>
      )}
    </g>
  );
}

interface DialProps {
  frame: Frame;
  forward: boolean;
  onPick: (block: number) => void;
}

export function Dial({ frame, forward, onPick }: DialProps) {
  const { picture } = frame;
  return (
    <svg
      className={styles.dial}
      viewBox={`${-HALF_WIDTH} ${-HALF_HEIGHT} ${2 * HALF_WIDTH} ${2 * HALF_HEIGHT}`}
      role="img"
      aria-label={`The ring: ${plural(picture.blocks, 'block')}, ${statusOf(picture)}, holding ${plural(picture.counts.buffered, 'sample')}`}
    >
      <pattern
        id="ring-stale"
        width={6}
        height={6}
        patternUnits="userSpaceOnUse"
        patternTransform="rotate(45)"
      >
        <rect width={2} height={6} className={styles.stale} />
      </pattern>
      <Zones {...picture} />
      <DialSectors frame={frame} onPick={onPick} />
      <DialMarks picture={picture} forward={forward} />
      <Hub picture={picture} />
    </svg>
  );
}
