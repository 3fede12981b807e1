import { useMemo } from 'react';
import { formatDuration, formatExactDuration } from '../../../base/units';
import { Facts, Section } from '../../kit/Workbench';
import { useClock } from '../common/labels';
import { useTraceAnswer } from '../session/context';
import { useSelectedPath } from '../session/use-selected';
import type { TraceView } from '../session/view-state';
import { PathSection } from './PathSection';
import { Reasons } from './Reasons';
import styles from './Side.module.css';

export function SpanSection({
  thread,
  span: { name, fromNs, toNs },
}: {
  thread: number;
  span: NonNullable<TraceView['span']>;
}) {
  const time = useMemo(() => ({ thread, fromNs, toNs }), [thread, fromNs, toNs]);
  const reasons = useTraceAnswer('trace', 'reasonsIn', [time]).value ?? [];
  const path = useSelectedPath();
  const clock = useClock();
  return (
    <>
      <div className={styles.headline}>
        <h3>
          <bdi>{name}</bdi> took {formatDuration(toNs - fromNs)}
        </h3>
      </div>
      {reasons.length > 0 && (
        <Section title="Causes">
          <Reasons reasons={reasons} wholeNs={toNs - fromNs} />
        </Section>
      )}
      {path && <PathSection path={path} />}
      <Facts
        rows={[
          ['Start', `${clock(fromNs)} s`],
          ['End', `${clock(toNs)} s`],
          ['Duration', formatExactDuration(toNs - fromNs)],
        ]}
      />
    </>
  );
}
