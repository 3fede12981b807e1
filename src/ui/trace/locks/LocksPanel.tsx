import { useTrace, useTraceAnswer } from '../session/context';
import styles from './Locks.module.css';
import { LockWorkbench } from './LockWorkbench';
import { Recipes } from './Recipes';
import { ReportTable } from './ReportTable';

export default function LocksPanel() {
  const { value: overview, error } = useTraceAnswer('locks', 'overview', []);
  const { filter } = useTrace();
  if (!overview) return error && <p role="alert">{error}</p>;
  if (overview.report) return <ReportTable report={overview.report} />;
  if (overview.hasWaits) return <LockWorkbench overview={overview} />;
  return (
    <div className={styles.nothing}>
      <h3>{filter ? 'The part that is loaded' : 'This trace'} has no lock waits</h3>
      <Recipes />
    </div>
  );
}
