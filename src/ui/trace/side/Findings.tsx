import type { Finding } from '../../../analysis/finding';
import { Button } from '../../kit/Button';
import { Badge, Hint } from '../../kit/Workbench';
import { showLockFinding } from '../../locks/show-finding';
import { openScenario } from '../../shell/workspace';
import { useTrace, useTraceAnswer } from '../open-trace';
import { reveal, useTraceView } from '../view-state';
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

function show(finding: Finding): void {
  reveal(finding);
  showLockFinding(finding);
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
  const { info } = useTrace();
  const range = useTraceView((view) => view.range);
  const inRange = useTraceAnswer('trace', 'findingsIn', range && [range]).value;
  const findings = (range && inRange) ?? info.findings;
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
