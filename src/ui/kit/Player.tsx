import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { useEffect, useImperativeHandle, useState, type Ref } from 'react';
import { formatCount } from '../../base/units';
import { useWorkspace } from '../shell/workspace';
import { Button, IconButton } from './Button';
import styles from './Player.module.css';
import { useKeys } from './use-keys';

const STEP_MS = 800;
const SPEEDS = [1, 4, 16];
/** More marks than this would only paint over each other. */
const MARK_PLACES = 400;

export interface PlayerControls {
  setPlaying: (isPlaying: boolean) => void;
}

interface PlayerProps {
  /** For a view that starts or stops the play itself. */
  ref?: Ref<PlayerControls>;
  /** How many states there are. Step 0 is the start, so the last is `count - 1`. */
  count: number;
  step: number;
  onStep: (step: number) => void;
  /** Steps worth jumping to, in order. */
  marks?: readonly number[];
  /** What one mark stands for: "backtrack". */
  markName?: string;
}

export function Player({
  ref,
  count,
  step: wanted,
  onStep,
  marks = [],
  markName = 'mark',
}: PlayerProps) {
  const last = Math.max(count - 1, 0);
  const step = Math.min(wanted, last);
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const [speed, setSpeed] = useState(1);
  const isPlaying = wantsToPlay && step < last;
  useImperativeHandle(ref, () => ({ setPlaying: setWantsToPlay }), []);
  // The play of one example must not run on into the next.
  useEffect(() => {
    const stop = () => setWantsToPlay(false);
    addEventListener('popstate', stop);
    const unsubscribe = useWorkspace.subscribe((now, before) => {
      if (now.visits !== before.visits) stop();
    });
    return () => {
      removeEventListener('popstate', stop);
      unsubscribe();
    };
  }, []);

  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setTimeout(() => {
      if (step + 1 === last) setWantsToPlay(false);
      onStep(step + 1);
    }, STEP_MS / speed);
    return () => clearTimeout(timer);
  }, [isPlaying, step, last, speed, onStep]);

  const goTo = (target: number | undefined) => {
    setWantsToPlay(false);
    if (target !== undefined) onStep(Math.min(Math.max(target, 0), last));
  };
  const togglePlay = () => {
    if (step === last) onStep(0);
    setWantsToPlay(!isPlaying);
  };
  const nextMark = marks.find((mark) => mark > step);
  useKeys({
    ArrowLeft: () => goTo(step - 1),
    ArrowRight: () => goTo(step + 1),
    'Shift+ArrowLeft': () => goTo(marks.findLast((mark) => mark < step)),
    'Shift+ArrowRight': () => goTo(nextMark),
    Home: () => goTo(0),
    End: () => goTo(last),
    ' ': togglePlay,
  });

  const places = new Set(marks.map((mark) => Math.round((mark / (last || 1)) * MARK_PLACES)));
  return (
    <div className={styles.player} role="group" aria-label="Player">
      <IconButton icon={ChevronFirst} label="First step" onClick={() => goTo(0)} />
      <IconButton icon={ChevronLeft} label="Previous step" onClick={() => goTo(step - 1)} />
      <IconButton
        variant="primary"
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? 'Pause' : 'Play'}
        onClick={togglePlay}
      />
      <IconButton icon={ChevronRight} label="Next step" onClick={() => goTo(step + 1)} />
      <IconButton icon={ChevronLast} label="Last step" onClick={() => goTo(last)} />
      <div className={styles.scrubber}>
        <div className={styles.marks} aria-hidden>
          {Array.from(places, (place) => (
            <span key={place} style={{ left: `${(100 * place) / MARK_PLACES}%` }}>
              ×
            </span>
          ))}
        </div>
        <input
          type="range"
          data-player
          aria-label="Step"
          min={0}
          max={last}
          value={step}
          onChange={({ target }) => goTo(target.valueAsNumber)}
        />
      </div>
      <span className={styles.position}>{`Step ${formatCount(step)} of ${formatCount(last)}`}</span>
      {marks.length > 0 && (
        <Button variant="quiet" onClick={() => goTo(nextMark ?? marks[0])}>
          <span className={styles.cross} aria-hidden>
            ×
          </span>
          {`Next ${markName}`}
        </Button>
      )}
      <Button
        variant="quiet"
        title="Speed of play"
        onClick={() => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length])}
      >
        {`Speed ${speed}×`}
      </Button>
    </div>
  );
}
