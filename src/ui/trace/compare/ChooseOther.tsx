import { FileUp, GitCompareArrows } from 'lucide-react';
import { isSameSource, type TraceSource } from '../../../base/trace-source';
import { formatBytes } from '../../../base/units';
import { Button } from '../../kit/Button';
import { useEarlierTraces } from '../opening/main-session';
import { pickFiles } from '../opening/open-files';
import { compareWith } from '../opening/other-session';
import { useTrace, useTraceView } from '../session/context';
import styles from './Compare.module.css';

/** `awaited` is the trace that a link was compared with. */
export function ChooseOther({ awaited }: { awaited: TraceSource | undefined }) {
  const session = useTrace();
  const { view } = session;
  const range = useTraceView((all) => all.range);
  const { traces } = useEarlierTraces();
  const choose = (
    <Button variant="primary" icon={FileUp} onClick={() => pickFiles()}>
      Choose files
    </Button>
  );
  if (awaited) {
    const isMissing =
      awaited.type === 'file' && !traces.some(({ source }) => isSameSource(source, awaited));
    return (
      <div className={styles.choose}>
        <h3>{`This is compared with ${awaited.name}`}</h3>
        {isMissing && <p>{`Drop that recording here (${formatBytes(awaited.size)}).`}</p>}
        <div>
          {isMissing && choose}
          <Button onClick={() => view.set({ compare: undefined })}>Compare with another</Button>
        </div>
      </div>
    );
  }
  return (
    <div className={styles.choose}>
      <h3>What changed?</h3>
      <p>
        Drop a second recording here. Threads are matched by name, and figures are scaled to the
        time recorded, or to one request.
      </p>
      <div>
        {choose}
        {traces
          .filter(({ source }) => !isSameSource(source, session.source))
          .map(({ source }, at) => (
            <Button key={at} icon={GitCompareArrows} onClick={() => compareWith(session, source)}>
              {source.name}
            </Button>
          ))}
      </div>
      <h3>Or compare two ranges of this one</h3>
      <p>Drag on the ruler to select the earlier range, keep it, and then select the later one.</p>
      <div>
        <Button
          disabled={!range}
          onClick={() => view.set({ compare: { range: range! }, range: null, maximised: false })}
        >
          Keep this range as Before
        </Button>
        {!range && <Button onClick={() => view.set({ maximised: false })}>Show the ruler</Button>}
      </div>
    </div>
  );
}
