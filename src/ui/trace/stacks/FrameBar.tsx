import { ChartNoAxesGantt, GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { FRAME_KINDS, frameColour, frameKey, type FrameName } from '../../../base/frame-names';
import { formatPercent, formatWeight } from '../../../base/units';
import { Button } from '../../kit/Button';
import { showError } from '../../shell/messages';
import { useScope, useTabView, useTrace } from '../session/context';
import { usePalette } from '../timeline/palette';
import { NO_PATHS, useWeighing } from './settings';
import styles from './Stacks.module.css';

export function FrameSwatch({ name }: { name: FrameName }) {
  return (
    <i
      className={styles.swatch}
      title={FRAME_KINDS[name.kind].label}
      style={{ background: frameColour(name, usePalette().isDark) }}
    />
  );
}

export function KindLegend() {
  return (['program', 'library', 'kernel', 'generated'] as const).map((kind) => (
    <span key={kind}>
      <FrameSwatch name={{ name: '', kind, module: '', isUnnamed: false }} />
      {FRAME_KINDS[kind].label}
    </span>
  ));
}

/** Each press goes to the selected frame's next heaviest stretch. */
function TimelineButton() {
  const { client, view } = useTrace();
  const [settings] = useTabView('stacks');
  const scope = useScope();
  const showNext = async () => {
    const stretches = await client.call('stacks', 'stretches', settings, scope);
    const { selection } = view.get();
    const shown = stretches.findIndex((stretch) => view.isRevealed(stretch, selection));
    if (stretches.length === 0) return;
    view.jumpTo(stretches[(shown + 1) % stretches.length]);
    view.set({ maximised: false });
  };
  return (
    <Button
      icon={ChartNoAxesGantt}
      title="Show its heaviest stretch on the timeline. Press again for the next."
      onClick={() => void showNext().catch(showError)}
    >
      On the timeline
    </Button>
  );
}

interface FrameBarProps {
  frame: { name: FrameName; depth: number; total: number; self: number } | undefined;
  whole: number;
  /** The frame is the selected one, and not only under the pointer. */
  isSelected: boolean;
  /** Shown when there is no frame. */
  children: ReactNode;
}

/** The figures of one frame, and where to go from it. */
export function FrameBar({ frame, whole, isSelected, children }: FrameBarProps) {
  const [{ isInverted }, change] = useTabView('stacks');
  const { unit, isTimed } = useWeighing();
  if (!frame || frame.depth === 0) return <div className={styles.bar}>{children}</div>;
  const { name, total, self } = frame;
  const figure = (weight: number) =>
    `${formatWeight(weight, unit)} (${formatPercent(weight / whole)})`;
  return (
    <div className={styles.bar} role="status">
      <strong title={name.name}>
        <FrameSwatch name={name} />
        <bdi>{name.name}</bdi>
      </strong>
      <span>{figure(total) + (isInverted ? '' : `, itself ${figure(self)}`)}</span>
      <bdi className={styles.file}>{name.module}</bdi>
      {isSelected && (
        <>
          <Button icon={GitFork} onClick={() => change({ focus: frameKey(name), ...NO_PATHS })}>
            Callers and callees
          </Button>
          {isTimed && <TimelineButton />}
        </>
      )}
    </div>
  );
}
