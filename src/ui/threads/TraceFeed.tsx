import { MAX_EVENTS } from '../../base/threads-settings';
import { formatCount, plural } from '../../base/units';
import type { TraceLookups } from '../../scenario/threads';
import { Button } from '../kit/Button';
import { Hint } from '../kit/Workbench';
import { showError } from '../shell/messages';
import { useOpenTrace } from '../trace/open-trace';

function extent({ tid, total = 0 }: TraceLookups): string {
  return total > tid.length
    ? `Cut to the first ${formatCount(tid.length)} of the trace's ${plural(total, 'event')}.`
    : `All ${plural(tid.length, 'event')} of the trace.`;
}

export function TraceFeed(props: { taken?: TraceLookups; onTake: (trace: TraceLookups) => void }) {
  const open = useOpenTrace();
  const take = () => open?.ask('threadLookups', MAX_EVENTS).then(props.onTake, showError);
  return (
    <>
      {props.taken && (
        <p>
          {extent(props.taken)} Each is a findnew and a put. A link carries their pids and tids.
        </p>
      )}
      <Button disabled={!open} onClick={() => void take()}>
        Take the open trace's lookups
      </Button>
      {!open && <Hint>No trace is open. Open one under Trace, then come back.</Hint>}
    </>
  );
}
