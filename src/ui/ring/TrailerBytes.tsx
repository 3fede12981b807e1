import type { ReactNode } from 'react';
import { formatCount, formatTimestamp } from '../../base/units';
import type { Trailer } from '../../models/ring/memory';
import { hex } from './hex';
import styles from './TrailerBytes.module.css';

/** Bit 0 is the most significant. */
const BIT_FIELDS = [
  { name: 'f', from: 0, to: 1 },
  { name: 'a', from: 1, to: 2 },
  { name: 't', from: 2, to: 3 },
  { name: 'reserved', from: 3, to: 32 },
  { name: 'bsdes', from: 32, to: 48 },
  { name: 'dsdes', from: 48, to: 64 },
];

function FirstWord({ bytes }: { bytes: Uint8Array }) {
  const bits = Array.from(bytes.subarray(0, 8), (byte) => byte.toString(2).padStart(8, '0')).join(
    '',
  );
  return (
    <dl className={styles.bits} aria-label="Bytes 0 to 7, bit by bit">
      {BIT_FIELDS.map(({ name, from, to }) => {
        const value = parseInt(bits.slice(from, to), 2);
        return (
          <div key={name} data-set={value > 0}>
            <dt>
              {to - from > 1
                ? `bits ${from}–${to - 1}: ${name}${name === 'reserved' ? '' : ` = ${value}`}`
                : name}
            </dt>
            <dd>{bits.slice(from, to)}</dd>
          </div>
        );
      })}
    </dl>
  );
}

interface RowProps {
  bytes: Uint8Array;
  from: number;
  /** The first of the eight bytes that hold the value. */
  valueAt?: number;
  children: ReactNode;
}

function Row({ bytes, from, valueAt = from + 16, children }: RowProps) {
  const text = (start: number, end: number) =>
    Array.from(bytes.subarray(start, Math.min(end, from + 16)), (byte) => hex(byte, 2)).join(' ');
  return (
    <tr>
      <th scope="row">
        {from}–{from + 15}
      </th>
      <td className={styles.bytes}>
        {text(from, valueAt)} {valueAt < from + 16 && <mark>{text(valueAt, valueAt + 8)}</mark>}{' '}
        {text(valueAt + 8, from + 16)}
      </td>
      <td>{children}</td>
    </tr>
  );
}

function timeText({ sinceBootNs, full }: Trailer): string {
  if (sinceBootNs === null) return 'no time yet: never filled';
  return `${formatTimestamp(sinceBootNs, 0, 6)} s after boot${full ? '' : ', void as f=0'}`;
}

export function TrailerBytes({ trailer }: { trailer: Trailer }) {
  const { stck, stcke, overflow, clockBase } = trailer;
  return (
    <div className={styles.trailer}>
      <FirstWord bytes={stcke} />
      <table aria-label="The trailer’s 64 bytes">
        <tbody>
          <Row bytes={stcke} from={0} valueAt={8}>
            header, with overflow = {formatCount(overflow)}
          </Row>
          <Row bytes={stcke} from={16} valueAt={17}>
            t=1, STCKE: {timeText(trailer)}
          </Row>
          <Row bytes={stck} from={16} valueAt={16}>
            the same with t=0, STCK
          </Row>
          <Row bytes={stcke} from={32}>
            reserved
          </Row>
          <Row bytes={stcke} from={48} valueAt={clockBase === null ? undefined : 56}>
            {clockBase === null ? 'for software; unused' : 'clock_base bit, and the TOD at boot'}
          </Row>
        </tbody>
      </table>
    </div>
  );
}
