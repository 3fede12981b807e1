import { formatCount, plural } from '../../base/units';
import type { TableEntry } from '../../models/ring/memory';
import type { Picture } from '../../models/ring/picture';
import { Button } from '../kit/Button';
import { Term } from '../kit/Term';
import styles from './BlockTables.module.css';
import { address } from './hex';

interface Props {
  picture: Picture;
  onPick: (block: number) => void;
}

function Target({ entry: { target }, picture, onPick }: Props & { entry: TableEntry }) {
  if (target.kind === 'link') {
    return <td colSpan={5}>link to table {target.table}: lowest bit set</td>;
  }
  const { block, header, fresh } = target;
  return (
    <>
      <td>
        <button className={styles.block} onClick={() => onPick(block)}>
          {formatCount(block)}
        </button>
      </td>
      <td data-set={header.full}>{+header.full}</td>
      <td data-set={header.alert}>{+header.alert}</td>
      <td data-set={header.overflow > 0}>{formatCount(header.overflow)}</td>
      <td data-set={fresh > 0}>
        {fresh}/{picture.samplesPerBlock}
      </td>
    </>
  );
}

function Row(props: Props & { entry: TableEntry }) {
  const { table, index, address: at, value, target } = props.entry;
  const { hardware, tables, trailer } = props.picture;
  const pointsTo = target.kind === 'link' ? value - 1 : value;
  return (
    <tr
      data-kind={target.kind}
      aria-current={target.kind === 'block' && target.block === trailer.block}
    >
      <th scope="row">
        {table}[{index}]
      </th>
      <td className={styles.address}>
        {hardware?.tear === at && <strong>TEAR </strong>}
        {address(at)}
      </td>
      <td className={styles.address}>{address(value)}</td>
      <td className={styles.address}>{address(pointsTo + tables.virtualOffset)}</td>
      <Target {...props} />
    </tr>
  );
}

export function BlockTables({ picture, onPick }: Props) {
  const { tables, trailer, blocks } = picture;
  const lastOfTable = (block: number) =>
    Math.min((Math.floor(block / tables.blocksEach) + 1) * tables.blocksEach, blocks) - 1;
  return (
    <div className={styles.tables}>
      <table aria-label="Block table entries">
        <thead>
          <tr>
            <th>Table[entry]</th>
            <th>At (physical)</th>
            <th>Holds (physical)</th>
            <th>
              <Term hint="The address that the driver uses: phys_to_virt adds a fixed offset. The addresses and the offset here are made up.">
                Virtual
              </Term>
            </th>
            <th>Block</th>
            <th>f</th>
            <th>a</th>
            <th>Overflow</th>
            <th>Unread</th>
          </tr>
        </thead>
        <tbody>
          {tables.entries.map((entry) => (
            <Row key={entry.address} {...{ entry, picture, onPick }} />
          ))}
        </tbody>
      </table>
      <p>
        {plural(tables.count, 'table')} of up to {tables.blocksEach} blocks and a link. Virtual =
        physical + {address(tables.virtualOffset)}.{' '}
        <Button variant="link" onClick={() => onPick(lastOfTable((trailer.block + 1) % blocks))}>
          Next link
        </Button>
      </p>
    </div>
  );
}
