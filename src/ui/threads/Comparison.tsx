import type { CSSProperties } from 'react';
import { formatBytes, formatCount, formatDuration, formatPercent } from '../../base/units';
import type { DesignResult } from '../../models/threads/compare';
import styles from './Comparison.module.css';
import { designName } from './designs';
import { SpeedupPlot } from './SpeedupPlot';
import { TableTerm } from './terms';

/** The numbers of shards that perf has had, with one design or the other. */
const HISTORIC_SHARDS = [1, 8, 256];

function DesignRow({ design, isOwn }: { design: DesignResult; isOwn: boolean }) {
  const { lookups, cacheHits, nodesVisited, tableBytes, indexBytes } = design;
  return (
    <tr aria-current={isOwn}>
      <th scope="row">{designName(design)}</th>
      <td>{formatPercent(cacheHits / (lookups || 1))}</td>
      <td>{formatCount(nodesVisited)}</td>
      <td title={`${formatCount(tableBytes)} B of shards, ${formatCount(indexBytes)} B of index`}>
        {formatBytes(tableBytes + indexBytes)}
      </td>
      {design.simulated.map(({ workers, waitShare, waitNs, elapsedNs }) => (
        <td
          key={workers}
          className={styles.wait}
          title={`${formatDuration(waitNs)} of waiting in all, in a run of ${formatDuration(elapsedNs)}`}
          style={{ '--heat': waitShare } as CSSProperties}
        >
          {(100 * waitShare).toFixed(1)}
        </td>
      ))}
    </tr>
  );
}

export function Comparison(props: { designs: DesignResult[]; shards: number; isStale: boolean }) {
  const { designs, shards } = props;
  const workerCounts = designs[0].simulated.map(({ workers }) => workers);
  const plotted = designs.filter((design) => [...HISTORIC_SHARDS, shards].includes(design.shards));
  return (
    <div className={styles.comparison} aria-busy={props.isStale}>
      <table>
        <thead>
          <tr>
            <th scope="col" rowSpan={2}>
              Design
            </th>
            <th scope="col" rowSpan={2}>
              Cache hits
            </th>
            <th scope="col" rowSpan={2}>
              <TableTerm name="Nodes visited" />
            </th>
            <th scope="col" rowSpan={2}>
              <TableTerm name="Memory" />
            </th>
            <th scope="colgroup" colSpan={workerCounts.length}>
              Simulated lock waiting, % of time, by number of workers
            </th>
          </tr>
          <tr>
            {workerCounts.map((workers) => (
              <th key={workers} scope="col">
                {workers}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {designs.map((design) => (
            <DesignRow
              key={designName(design)}
              design={design}
              isOwn={design.design === 'tree' && design.shards === shards}
            />
          ))}
        </tbody>
      </table>
      <SpeedupPlot designs={plotted} />
    </div>
  );
}
