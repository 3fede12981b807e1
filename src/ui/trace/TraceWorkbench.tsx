import { Maximize2, Minimize2 } from 'lucide-react';
import { lazy, memo, startTransition, Suspense, useEffect, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { formatCount } from '../../base/units';
import { IconButton } from '../kit/Button';
import { TabPanes } from '../kit/TabPanes';
import { TakesKeys } from '../kit/use-keys';
import { useTrace } from './open-trace';
import { RangeChip } from './RangeChip';
import { Findings } from './side/Findings';
import { SelectionPanel } from './side/SelectionPanel';
import { EventsTab } from './tables/EventsTab';
import { NoticeList } from './tables/NoticeList';
import { ThreadsTab } from './tables/ThreadsTab';
import { Timeline } from './timeline/Timeline';
import { warmUpDrawing } from './timeline/warm-up';
import styles from './Trace.module.css';
import { TraceBar } from './TraceBar';
import { useTraceView } from './view-state';

const LocksPanel = lazy(() => import('../locks/LocksPanel'));

/** The lock graph needs more of the height than a table does. */
const TABLES_PERCENT = { usual: 33, alone: 78, locks: 58 };

/** Mounts after `frames` frames, so that the timeline comes first and no single task is long. */
function Later({ frames, children }: { frames: number; children: ReactNode }) {
  const [waited, setWaited] = useState(0);
  useEffect(() => {
    if (waited === frames) return undefined;
    const request = requestAnimationFrame(() => startTransition(() => setWaited(waited + 1)));
    return () => cancelAnimationFrame(request);
  }, [waited, frames]);
  return waited === frames && children;
}

function Side() {
  const side = useTraceView((view) => view.side);
  return (
    <TabPanes
      label="Findings and selection"
      value={side}
      onChange={(next) => useTraceView.setState({ side: next })}
      tabs={[
        { value: 'findings', title: 'Findings', content: <Findings /> },
        { value: 'selection', title: 'Selection', content: <SelectionPanel /> },
      ]}
    />
  );
}

function Tables({ actions }: { actions: ReactNode }) {
  const { info } = useTrace();
  const tab = useTraceView((view) => view.tab);
  return (
    <TabPanes
      label="Tables"
      value={tab}
      onChange={(next) => useTraceView.setState({ tab: next })}
      tabs={[
        {
          value: 'threads',
          title: 'Threads',
          count: formatCount(info.threads.length),
          content: <ThreadsTab />,
        },
        {
          value: 'locks',
          title: 'Locks',
          content: (
            <Suspense>
              <LocksPanel />
            </Suspense>
          ),
        },
        {
          value: 'events',
          title: 'Events',
          count: formatCount(info.eventCount),
          content: <EventsTab />,
        },
        {
          value: 'notices',
          title: 'Notices',
          count: formatCount(info.notices.length),
          content: <NoticeList />,
        },
      ]}
      actions={actions}
    />
  );
}

function Panes({ isShown }: { isShown: boolean }) {
  const { info } = useTrace();
  const tab = useTraceView((view) => view.tab);
  const tables = usePanelRef();
  const [isMaximised, setIsMaximised] = useState(false);
  const hasTimeline = info.hasSwitches || info.hasLockWaits;
  const percent = TABLES_PERCENT[!hasTimeline ? 'alone' : tab === 'locks' ? 'locks' : 'usual'];
  const [firstPercent] = useState(percent);
  useEffect(
    () => tables.current?.resize(`${isMaximised ? 100 : percent}%`),
    [tables, percent, isMaximised],
  );

  return (
    <Group orientation="vertical">
      <Panel minSize="0%">
        {hasTimeline ? (
          <Group>
            <Panel minSize="30%">
              <Later frames={1}>
                <Timeline />
              </Later>
            </Panel>
            <Separator className={styles.separator} aria-label="Width of the timeline" />
            <Panel defaultSize="20rem" minSize="14rem" collapsible>
              {isShown && (
                <Later frames={4}>
                  <Side />
                </Later>
              )}
            </Panel>
          </Group>
        ) : (
          <NoticeList />
        )}
      </Panel>
      <Separator className={styles.separator} aria-label="Height of the timeline" />
      <Panel panelRef={tables} defaultSize={`${firstPercent}%`} minSize="2.1rem">
        {isShown && (
          <Later frames={5}>
            <Tables
              actions={
                <>
                  {hasTimeline && <RangeChip />}
                  <IconButton
                    icon={isMaximised ? Minimize2 : Maximize2}
                    label={isMaximised ? 'Show the timeline again' : 'Give the tables all the room'}
                    onClick={() => setIsMaximised(!isMaximised)}
                  />
                </>
              }
            />
          </Later>
        )}
      </Panel>
    </Group>
  );
}

function TraceWorkbench({ isShown }: { isShown: boolean }) {
  useEffect(warmUpDrawing, []);
  return (
    <TakesKeys value={isShown}>
      <div className={styles.workbench} data-shown={isShown}>
        <TraceBar />
        <Later frames={1}>
          <Panes isShown={isShown} />
        </Later>
      </div>
    </TakesKeys>
  );
}

/** Its parent renders twice in the task that opens a trace. */
export default memo(TraceWorkbench);
