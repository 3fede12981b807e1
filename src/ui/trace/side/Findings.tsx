import type { Finding } from '../../../analysis/finding';
import { Button } from '../../kit/Button';
import { Badge, Hint } from '../../kit/Workbench';
import { openScenario } from '../../shell/workspace';
import { showLockFinding } from '../locks/show-finding';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import styles from './Side.module.css';

const TONES = { fault: 'bad', delay: 'warn', note: 'info' } as const;

export function RaceLink() {
  return (
    <Button
      variant="link"
      onClick={() => openScenario({ version: 1, kind: 'race', race: 'wakeup-state', fixed: false })}
    >
      Step through this race
    </Button>
  );
}

/** The badge stands in for the message's first words where they are the same. */
function Sentence({ kind, severity, message }: Finding) {
  const name = kind.replaceAll('-', ' ').replace('cpu', 'CPU');
  const opensWithName = message.startsWith(`${name[0].toUpperCase()}${name.slice(1)} `);
  return (
    <>
      <Badge tone={TONES[severity]}>{name}</Badge>{' '}
      {opensWithName ? message.slice(name.length + 1) : message}
    </>
  );
}

export function Findings() {
  const session = useTrace();
  const { info, view } = session;
  const range = useTraceView((view) => view.range);
  const inRange = useTraceAnswer('trace', 'findingsIn', range && [range]).value;
  const findings = (range && inRange) ?? info.findings;
  const show = (finding: Finding) => {
    view.reveal(finding);
    showLockFinding(session, finding);
  };
  return (
    <div className={styles.findings}>
      <ol aria-label="Findings">
        {findings.map((finding) => (
          <li key={`${finding.message} ${finding.fromNs}`}>
            <button onClick={() => show(finding)}>
              <Sentence {...finding} />
            </button>
            {finding.kind === 'misreported-sleep' && (
              <p>
                <RaceLink />
              </p>
            )}
          </li>
        ))}
      </ol>
      {findings.length === 0 && (
        <Hint>{`No wait in this ${range ? 'range' : 'trace'} is long enough to stand out. Click a slice to see why it happened.`}</Hint>
      )}
    </div>
  );
}
