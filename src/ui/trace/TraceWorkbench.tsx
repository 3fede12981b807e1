import { Maximize2, Minimize2 } from 'lucide-react';
import { startTransition, Suspense, useEffect, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { formatCount } from '../../base/units';
import type { TabName } from '../../scenario/trace-tabs';
import { IconButton } from '../kit/Button';
import { TabPanes } from '../kit/TabPanes';
import { hasTimeline } from './common/main-track';
import { ExcerptNote } from './excerpt/ExcerptNote';
import { RangeChip } from './RangeChip';
import { useAddedTracks } from './session/added-tracks';
import { SessionContext, useTrace, useTraceView } from './session/context';
import { Findings } from './side/Findings';
import { SelectionPanel } from './side/SelectionPanel';
import { NoticeList } from './tables/NoticeList';
import { TABS, useIsMaximised, useTab } from './tabs';
import { Timeline } from './timeline/Timeline';
import styles from './Trace.module.css';
import { TraceBar } from './TraceBar';

/** The tabs' share of the height, unless a tab asks for another. */
const TABS_PERCENT = { usual: 33, half: 50, withoutTimeline: 78 };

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
  const { view } = useTrace();
  const side = useTraceView((view) => view.side);
  return (
    <TabPanes
      label="Findings and selection"
      value={side}
      onChange={(next) => view.set({ side: next })}
      tabs={[
        { value: 'findings', title: 'Findings', content: <Findings /> },
        { value: 'selection', title: 'Selection', content: <SelectionPanel /> },
      ]}
    />
  );
}

function Tabs({ actions }: { actions: ReactNode }) {
  const { info, view } = useTrace();
  const tab = useTab();
  const { Actions } = TABS[tab];
  const offered = Object.entries(TABS).filter(([, { isOffered }]) => isOffered?.(info) ?? true);
  return (
    <TabPanes
      label="Tables"
      value={tab}
      onChange={(next) => view.set({ tab: next })}
      tabs={offered.map(([name, { title, count, Content }]) => ({
        value: name as TabName,
        title,
        count: count && formatCount(count(info)),
        content: (
          <Suspense>
            <Content />
          </Suspense>
        ),
      }))}
      actions={
        <>
          {Actions && <Actions />}
          {actions}
        </>
      }
    />
  );
}

function Panes() {
  const { info, view } = useTrace();
  const tab = useTab();
  const chosenPercent = useTraceView((view) => view.tabsPercent);
  const [sidePercent] = useState(view.get().sidePercent);
  const tables = usePanelRef();
  const wantsWindow = TABS[tab].percent === 100;
  const isMaximised = useIsMaximised();
  const showsTimeline = hasTimeline(info);
  // The room that one tab asked for stays, so that the tabs do not move from under the pointer.
  const [asked, setAsked] = useState(wantsWindow ? undefined : TABS[tab].percent);
  if (!wantsWindow && (TABS[tab].percent ?? 0) > (asked ?? 0)) setAsked(TABS[tab].percent);
  const percent =
    chosenPercent ??
    (showsTimeline
      ? (asked ?? (wantsWindow ? TABS_PERCENT.half : TABS_PERCENT.usual))
      : TABS_PERCENT.withoutTimeline);
  const [firstPercent] = useState(percent);
  useEffect(
    () => tables.current?.resize(`${isMaximised ? 100 : percent}%`),
    [tables, percent, isMaximised],
  );

  return (
    <Group
      orientation="vertical"
      onLayoutChanged={({ tabs }, { isUserInteraction }) =>
        isUserInteraction &&
        view.set({ tabsPercent: tabs, maximised: wantsWindow ? false : undefined })
      }
    >
      <Panel minSize="0%">
        {showsTimeline ? (
          <Group
            onLayoutChanged={({ side }, { isUserInteraction }) =>
              isUserInteraction && view.set({ sidePercent: side })
            }
          >
            <Panel minSize="30%">
              <Later frames={1}>
                <Timeline />
              </Later>
            </Panel>
            <Separator className={styles.separator} aria-label="Width of the timeline" />
            <Panel
              id="side"
              defaultSize={sidePercent === undefined ? '20rem' : `${sidePercent}%`}
              minSize="14rem"
              collapsible
            >
              <Later frames={4}>
                <Side />
              </Later>
            </Panel>
          </Group>
        ) : (
          <NoticeList />
        )}
      </Panel>
      <Separator className={styles.separator} aria-label="Height of the timeline" />
      <Panel id="tabs" panelRef={tables} defaultSize={`${firstPercent}%`} minSize="2.1rem">
        <Later frames={5}>
          <Tabs
            actions={
              <>
                {showsTimeline && <RangeChip />}
                <IconButton
                  icon={isMaximised ? Minimize2 : Maximize2}
                  label={isMaximised ? 'Show the timeline again' : 'Give the tables all the room'}
                  onClick={() =>
                    view.set({ maximised: isMaximised === wantsWindow ? !isMaximised : undefined })
                  }
                />
              </>
            }
          />
        </Later>
      </Panel>
    </Group>
  );
}

export default function TraceWorkbench() {
  return (
    <SessionContext value={useAddedTracks()}>
      <div className={styles.workbench}>
        <div>
          <TraceBar />
          <ExcerptNote />
        </div>
        <Panes />
      </div>
    </SessionContext>
  );
}
