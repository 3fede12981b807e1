import { Binary, Download, ScrollText } from 'lucide-react';
import { useRef, useState } from 'react';
import { FIRST_DRAWN_LOCKS, MAX_DRAWN_LOCKS } from '../../../base/lock-limits';
import { formatCount, plural } from '../../../base/units';
import { Button, IconButton } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { Segmented } from '../../kit/fields';
import { useClock } from '../common/labels';
import {
  useGestures,
  useScope,
  useTabView,
  useTrace,
  useTraceAnswer,
  useTraceView,
} from '../session/context';
import { contains } from '../session/viewport';
import type { LockGraph, Overview } from './answers';
import { exportSvg } from './export-svg';
import { Graph } from './Graph';
import { showInstant } from './instant';
import { Legend } from './Legend';
import styles from './Locks.module.css';
import { Recipes } from './Recipes';
import { SideTables } from './SideTables';
import { EXAMPLE_WORD, WordInspector, type Word } from './WordInspector';

const MODES = [
  { value: 'totals', label: 'Totals' },
  { value: 'instant', label: 'Instant' },
] as const;
const NONE: string[] = [];
const SLIDER_STEPS = 1000;

/** The pointer previews an instant, and leaves the chosen one as it is. */
function useInstantNs(): number | undefined {
  const scope = useScope();
  const notableNs = useTraceAnswer('locks', 'notableNs', [scope]).value;
  const cursorNs = useTraceView((view) => view.cursorNs);
  const isInScope = cursorNs !== undefined && (!scope.range || contains(scope.range, cursorNs));
  return useGestures(({ hoverNs }) => hoverNs) ?? (isInScope ? cursorNs : notableNs);
}

function Scrubber({ ns }: { ns: number }) {
  const { info, view } = useTrace();
  const { durationNs } = info;
  const { fromNs, toNs } = useTraceView((view) => view.range) ?? { fromNs: 0, toNs: durationNs };
  const time = `${useClock()(ns, 6)} s`;
  const stepNs = Math.max(toNs - fromNs, 1) / SLIDER_STEPS;
  return (
    <label className={styles.scrubber}>
      <input
        type="range"
        aria-label="Instant shown"
        aria-valuetext={time}
        max={SLIDER_STEPS}
        value={Math.round((ns - fromNs) / stepNs)}
        onChange={({ target }) => showInstant(view, fromNs + target.valueAsNumber * stepNs)}
      />
      {time}
    </label>
  );
}

function DrawnCount({ graph, wanted }: { graph: LockGraph; wanted: number }) {
  const { drawn, lockCount } = graph;
  const [{ unfolded }, changeLockView] = useTabView('locks');
  const more = Math.min(2 * Math.max(wanted, drawn), MAX_DRAWN_LOCKS);
  return (
    <span className={styles.count}>
      {drawn < lockCount && `${formatCount(drawn)} of `}
      {plural(lockCount, 'lock')}
      {drawn < lockCount && wanted < MAX_DRAWN_LOCKS && (
        <Button variant="link" onClick={() => changeLockView({ drawn: more })}>
          Draw more
        </Button>
      )}
      {(wanted > FIRST_DRAWN_LOCKS || unfolded) && (
        <Button
          variant="link"
          onClick={() => changeLockView({ drawn: undefined, unfolded: undefined })}
        >
          Draw less
        </Button>
      )}
    </span>
  );
}

export function LockWorkbench({ overview }: { overview: Overview }) {
  const [
    { mode = 'totals', drawn = FIRST_DRAWN_LOCKS, unfolded = NONE, lock, wait },
    changeLockView,
  ] = useTabView('locks');
  const scope = useScope();
  const ns = useInstantNs();
  const { value: graph, error } = useTraceAnswer('locks', 'graph', [
    scope,
    drawn,
    unfolded,
    lock,
    wait,
  ]);
  const { value: instant } = useTraceAnswer('locks', 'instant', ns === undefined ? null : [ns]);
  const picture = useRef<SVGSVGElement>(null);
  const [word, setWord] = useState<Word>();
  const [showsRecipes, setShowsRecipes] = useState(false);
  return (
    <div className={styles.workbench}>
      <section className={styles.stage} aria-label="Lock graph">
        <div className={styles.toolbar}>
          <Segmented
            label="What the graph shows"
            options={MODES}
            value={mode}
            onChange={(next) => changeLockView({ mode: next })}
          />
          {ns !== undefined && <Scrubber ns={ns} />}
          {overview.lacksOwners ? (
            <Button icon={ScrollText} onClick={() => setShowsRecipes(true)}>
              Record owners
            </Button>
          ) : (
            <IconButton
              icon={ScrollText}
              label="How to record owners"
              onClick={() => setShowsRecipes(true)}
            />
          )}
          <IconButton
            icon={Binary}
            label="Inspect an owner word"
            onClick={() => setWord(EXAMPLE_WORD)}
          />
          <IconButton
            icon={Download}
            label="Save the graph as SVG"
            onClick={() => picture.current && exportSvg(picture.current)}
          />
        </div>
        {error && <p role="alert">{error}</p>}
        <Graph ref={picture} graph={graph} instant={mode === 'instant' ? instant : undefined} />
        <div className={styles.footer}>
          <Legend />
          {graph && <DrawnCount graph={graph} wanted={drawn} />}
        </div>
      </section>
      <SideTables
        {...{ overview, instant }}
        selectedName={graph?.selectedName}
        onInspect={setWord}
      />
      {word && (
        <Dialog title="Owner word" onClose={() => setWord(undefined)}>
          <WordInspector first={word} />
        </Dialog>
      )}
      {showsRecipes && (
        <Dialog title="Record lock owners" onClose={() => setShowsRecipes(false)}>
          <Recipes />
        </Dialog>
      )}
    </div>
  );
}
