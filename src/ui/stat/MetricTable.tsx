import { TRUST_WORDS } from '../../base/stat-words';
import type { GlossaryEntry } from '../../models/counters/glossary/glossary';
import type { MetricPrediction } from '../../models/counters/metrics/trust';
import { Term } from '../kit/Term';
import { Badge } from '../kit/Workbench';
import styles from './EventTable.module.css';

const TONES = {
  exact: 'good',
  together: 'info',
  apart: 'warn',
  none: 'bad',
  unknown: undefined,
} as const;

function Name({
  metric: { name, pmu },
  entry,
}: {
  metric: MetricPrediction;
  entry?: GlossaryEntry;
}) {
  return (
    <span className={styles.metric} title={entry?.facts}>
      <code>
        {name.split(/(?<=_)/).map((piece, at) => (
          <span key={at}>{piece}</span>
        ))}
      </code>
      <small>{[pmu, entry?.meaning].filter(Boolean).join(': ')}</small>
    </span>
  );
}

interface MetricProps {
  metrics: readonly MetricPrediction[];
  glossary: readonly GlossaryEntry[];
}

export function MetricTable({ metrics, glossary }: MetricProps) {
  const entries = new Map(glossary.map((entry) => [`${entry.option} ${entry.name}`, entry]));
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
    <div className={styles.frame} role="group" aria-label="Metrics" tabIndex={0}>
      <table className={styles.table}>
        <thead>
          <tr>
            <th scope="col">Metric</th>
            <th scope="col">
              <Term hint="Exact: its events count all the time. Together: they count in the same part of the time. Apart: they count at different times, so the value mixes phases of the workload.">
                Value
              </Term>
            </th>
            <th scope="col">Why</th>
          </tr>
        </thead>
        <tbody>
          {metrics.map((metric) => {
            const { name, pmu, trust, reason } = metric;
            return (
              <tr key={`${name} ${pmu}`} data-starts>
                <th scope="row">
                  <Name metric={metric} entry={entries.get(`-M ${name.split(':')[0]}`)} />
                </th>
                <td className={styles.trust}>
                  <Badge tone={TONES[trust]}>{TRUST_WORDS[trust]}</Badge>
                </td>
                <td className={styles.reason}>{reason}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
