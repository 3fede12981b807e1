import { useState, type PointerEvent, type ReactNode } from 'react';
import { threadTrack, type TrackId } from '../../../base/tracks';
import { formatDuration } from '../../../base/units';
import { LookLabel, TrackName, useClock } from '../common/labels';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { nsAt } from './drag';
import styles from './Timeline.module.css';

export interface Hover {
  track: TrackId;
  /** Of the canvas's width. */
  share: number;
  x: number;
  y: number;
}

const GAP_PIXELS = 14;

function HoverCard({ hover: { track, share, x, y }, slackNs }: { hover: Hover; slackNs: number }) {
  const ns = useTraceView(({ viewport }) => nsAt(viewport, share));
  const colourBy = useTraceView((view) => view.colourBy);
  const point = useTraceAnswer('trace', 'pointAt', [track, ns, slackNs, colourBy]).value;
  const clock = useClock();
  if (!point) return null;
  const side = share < 0.7 ? { left: x + GAP_PIXELS } : { right: innerWidth - x + GAP_PIXELS };
  return (
    <div className={styles.card} style={{ top: y + GAP_PIXELS, ...side }} role="tooltip">
      <strong>
        <TrackName track={point.thread === undefined ? point.track : threadTrack(point.thread)} />
      </strong>
      {(point.text ?? point.look) && (
        <p>
          {point.text ?? (point.look && <LookLabel look={point.look} />)} for{' '}
          {formatDuration(point.toNs - point.fromNs)}
        </p>
      )}
      {point.notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <small>{clock(ns, 6)} s</small>
    </div>
  );
}

/** Keeps the hover to itself, so that a moving pointer does not repaint the tracks. */
export function HoverArea(props: {
  width: number;
  slackNs: number;
  hoverOf: (move: PointerEvent<HTMLElement>) => Hover | undefined;
  children: ReactNode;
}) {
  const { view } = useTrace();
  const [hover, setHover] = useState<Hover>();
  return (
    <div
      className={styles.canvasArea}
      style={{ width: props.width }}
      onPointerMove={(move) => setHover(props.hoverOf(move))}
      onPointerLeave={() => {
        setHover(undefined);
        view.hover(null);
      }}
    >
      {props.children}
      {hover && <HoverCard hover={hover} slackNs={props.slackNs} />}
    </div>
  );
}
