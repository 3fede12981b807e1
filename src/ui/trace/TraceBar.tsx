import { FileUp, RefreshCw, Scissors, TriangleAlert, X } from 'lucide-react';
import type { Look } from '../../base/tracks';
import { formatDuration, plural } from '../../base/units';
import { Button, IconButton } from '../kit/Button';
import { Term } from '../kit/Term';
import { showError } from '../shell/messages';
import { openScenario } from '../shell/workspace';
import { LookLabel } from './common/labels';
import { hasTimeline, isMainThreadTrack, mainThreadTrack } from './common/main-track';
import { CompareOffer } from './CompareOffer';
import { offerPart } from './opening/main-session';
import { pickFiles } from './opening/open-files';
import { START_PAGE } from './opening/publish';
import { useTrace, useTraceView } from './session/context';
import { TABS } from './tabs';
import styles from './Trace.module.css';

/** These notices mean that figures may be off, so they must not wait in a tab. */
const DAMAGE: Record<string, string> = {
  'lost-events': 'Events lost',
  'partial-coverage': 'Partly recorded',
  truncated: 'Cut short',
  'skipped-lines': 'Lines skipped',
  'missing-switches': 'Switches missing',
  'per-task': 'Some tasks only',
  'clock-unit': 'Unit guessed',
};

const NOT_RECORDED: Look = {
  label: 'Not recorded',
  hint: "This CPU's events are missing here. Notices says why.",
  colour: 'bad',
  height: 1,
  isHatched: true,
};

function Legend() {
  const { info } = useTrace();
  const main = mainThreadTrack(
    info,
    useTraceView((view) => view.colourBy),
  );
  const drawn = info.tracks.filter((track) => track === main || !isMainThreadTrack(track));
  const looks = [
    ...drawn.flatMap(({ legend }) => legend),
    ...(info.gaps.length > 0 ? [NOT_RECORDED] : []),
  ];
  return (
    <ul className={styles.legend} aria-label="Legend">
      {looks.map((look) => (
        <li key={look.label}>
          <Term hint={look.hint}>
            <LookLabel look={look} />
          </Term>
        </li>
      ))}
    </ul>
  );
}

/** Asks for the symbol files that a link was made with. */
function MissingSymbols() {
  const { info } = useTrace();
  const wanted = useTraceView((view) => view.symbolFiles);
  if (!wanted?.length || info.symbolFiles.length > 0) return null;
  return (
    <span className={styles.damage}>
      <Button
        variant="quiet"
        icon={FileUp}
        title={`This link was made with ${wanted.join(', ')}. Without, addresses have no names.`}
        onClick={() => pickFiles()}
      >
        {wanted.length === 1 ? `Add ${wanted[0]}` : 'Add the symbol files'}
      </Button>
    </span>
  );
}

function RingButton() {
  const { client, source } = useTrace();
  const open = async () => {
    const ring = await client.call('recording', 'ring', source.name);
    if (ring) openScenario(ring);
  };
  return (
    <Button
      variant="quiet"
      icon={RefreshCw}
      title="Open the sampling ring with this recording's mode, frequency and size"
      onClick={() => void open().catch(showError)}
    >
      Its sampling ring
    </Button>
  );
}

export function TraceBar() {
  const { info, source, files, filter, view } = useTrace();
  const isCovered = useTraceView(({ maximised, tab }) => maximised ?? TABS[tab].percent === 100);
  const filtered = info.notices.find(({ kind }) => kind === 'filtered');
  const damage = info.notices.find(({ kind }) => Object.hasOwn(DAMAGE, kind));
  const facts = [
    info.format,
    info.durationNs > 0 && formatDuration(info.durationNs),
    info.cpus.length > 0 && plural(info.cpus.length, 'CPU'),
    info.kernel && `Linux ${info.kernel}`,
  ];
  const line = info.eventCount > 0 ? facts.filter(Boolean).join(' · ') : info.format;
  return (
    <div className={styles.bar}>
      <h2 title={source.name}>{source.name}</h2>
      <IconButton icon={X} label="Go to the start page" onClick={() => openScenario(START_PAGE)} />
      <p title={line}>{line}</p>
      {filtered && (
        <span className={styles.damage}>
          <Button
            variant="quiet"
            icon={Scissors}
            title={filtered.message}
            onClick={() => offerPart(files, { source, filter }, filtered.message)}
          >
            Part only
          </Button>
        </span>
      )}
      {damage && (
        <span className={styles.damage}>
          <Button
            variant="quiet"
            icon={TriangleAlert}
            title={damage.message}
            onClick={() => view.set({ tab: 'notices' })}
          >
            {DAMAGE[damage.kind]}
          </Button>
        </span>
      )}
      <CompareOffer />
      <MissingSymbols />
      {info.isFromS390 && <RingButton />}
      {hasTimeline(info) && !isCovered && <Legend />}
    </div>
  );
}
