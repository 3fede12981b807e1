import { formatCount, plural } from '../../base/units';
import type { Sector } from '../../models/ring/picture';
import type { Frame } from '../../models/ring/playback';
import { arcPath, pointAt, RADIUS, spokePath } from './dial-geometry';
import styles from './Dial.module.css';
import { MOTION_MS } from './use-turning';

const MIDDLE = (RADIUS.inner + RADIUS.outer) / 2;
const THICKNESS = RADIUS.outer - RADIUS.inner;
/** Up to these many blocks there is room to write each one's flags, and its number. */
const MAX_WITH_FLAGS = 20;
const MAX_WITH_NUMBERS = 48;
const MAX_SLOT_LINES = 128;
const SCALE_NUMBERS = 8;

function describe({ first, blocks, fresh, full, alert, overflow, stale }: Sector): string {
  const fields =
    blocks === 1
      ? `Block ${formatCount(first)}: f=${full}, a=${alert}`
      : `Blocks ${formatCount(first)} to ${formatCount(first + blocks - 1)}: f in ${formatCount(full)}, a in ${formatCount(alert)}`;
  return `${fields}, overflow ${formatCount(overflow)}, ${plural(fresh, 'unread sample')}${stale > 0 ? ', published with stale slots' : ''}`;
}

/** The blocks of a step fill or empty one after another. */
function sweepOf({ touched, picture }: Frame, { first, blocks }: Sector) {
  if (!touched || touched.count < 2) return undefined;
  const place = (first - touched.first + picture.blocks) % picture.blocks;
  if (place >= touched.count) return undefined;
  const each = MOTION_MS / touched.count;
  return { transitionDelay: `${place * each}ms`, transitionDuration: `${blocks * each}ms` };
}

function SectorText({ sector, blocks }: { sector: Sector; blocks: number }) {
  const { x, y } = pointAt((sector.first + 0.5) / blocks, MIDDLE);
  const flags = [sector.full > 0 && 'f', sector.alert > 0 && 'a'].filter(Boolean).join(' ');
  const overflow = sector.overflow > 0 ? `+${formatCount(sector.overflow)}` : '';
  const lines = [blocks > MAX_WITH_FLAGS ? '' : flags, overflow].filter(Boolean);
  const top = y - 6.5 * lines.length;
  return (
    <text className={styles.sectorText}>
      {[String(sector.first), ...lines].map((line, index) => (
        <tspan
          key={line}
          x={x}
          y={top + 13 * index}
          className={index > 0 ? styles.fields : undefined}
        >
          {line}
        </tspan>
      ))}
    </text>
  );
}

function SectorShape({ sector, frame }: { sector: Sector; frame: Frame }) {
  const { blocks, samplesPerBlock, sectors, aux } = frame.picture;
  const gap = Math.min(0.002, 0.08 / sectors.length);
  const from = sector.first / blocks + gap;
  const to = (sector.first + sector.blocks) / blocks - gap;
  const body = arcPath(from, to, MIDDLE);
  const fill = sector.fresh / (sector.blocks * samplesPerBlock);
  const sweep = sweepOf(frame, sector);
  // In basic mode every block asks for an alert, which in a large ring would only be clutter.
  const showsAlert = sector.alert > 0 && (aux !== null || blocks <= MAX_WITH_NUMBERS);
  return (
    <>
      <path d={body} strokeWidth={THICKNESS} className={styles.empty} />
      {sector.stale > 0 && <path d={body} strokeWidth={THICKNESS} stroke="url(#ring-stale)" />}
      <path
        d={body}
        pathLength={1}
        strokeWidth={THICKNESS}
        className={sector.overflow > 0 ? styles.overflowing : styles.fresh}
        style={{ strokeDasharray: `${fill} 2`, ...sweep }}
      />
      <path
        d={arcPath(from, to, RADIUS.rim)}
        pathLength={1}
        className={styles.full}
        style={{ strokeDasharray: `${sector.full / sector.blocks} 2`, ...sweep }}
      />
      {showsAlert && (
        <circle
          r={3.5}
          cy={-RADIUS.alert}
          transform={`rotate(${180 * (from + to)})`}
          className={styles.alert}
        />
      )}
    </>
  );
}

function SlotLines({ blocks, samplesPerBlock }: Frame['picture']) {
  const slots = blocks * samplesPerBlock;
  if (slots > MAX_SLOT_LINES) return null;
  const lines = Array.from({ length: slots }, (_, slot) =>
    slot % samplesPerBlock === 0 ? '' : spokePath(slot / slots, RADIUS.inner, RADIUS.inner + 6),
  );
  return <path d={lines.join('')} className={styles.slotLines} />;
}

/** The outline of the block that the tables and the trailer show. */
function Inspected({ trailer: { block }, blocks }: Frame['picture']) {
  const [from, to] = [block / blocks, (block + 1) / blocks];
  const sides = [from, to].map((turns) => spokePath(turns, RADIUS.inner, RADIUS.outer));
  const arcs = [RADIUS.inner, RADIUS.outer].map((radius) => arcPath(from, to, radius));
  return <path d={[...sides, ...arcs].join('')} className={styles.inspected} />;
}

function Scale({ blocks }: { blocks: number }) {
  return Array.from({ length: SCALE_NUMBERS }, (_, index) => {
    const block = Math.round((index * blocks) / SCALE_NUMBERS);
    return (
      <text key={block} {...pointAt((block + 0.5) / blocks, MIDDLE)} className={styles.scaleText}>
        {formatCount(block)}
      </text>
    );
  });
}

export function DialSectors({ frame, onPick }: { frame: Frame; onPick: (block: number) => void }) {
  const { blocks, sectors } = frame.picture;
  return (
    <g>
      {sectors.map((sector) => (
        <g
          key={sector.first}
          className={styles.sector}
          data-block={sector.first}
          onClick={() => onPick(sector.first)}
        >
          <title>{describe(sector)}</title>
          <SectorShape sector={sector} frame={frame} />
          {blocks <= MAX_WITH_NUMBERS && <SectorText sector={sector} blocks={blocks} />}
        </g>
      ))}
      <SlotLines {...frame.picture} />
      <Inspected {...frame.picture} />
      {blocks > MAX_WITH_NUMBERS && <Scale blocks={blocks} />}
    </g>
  );
}
