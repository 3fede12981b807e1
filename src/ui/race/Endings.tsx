import { Check, X } from 'lucide-react';
import type { RacePlay } from '../../engine/areas/race';
import styles from './Endings.module.css';

/** How many runs end in each way. Choosing one plays its shortest run. */
export function Endings({ play, onPlay }: { play: RacePlay; onPlay: (moves: string) => void }) {
  const current = play.steps.at(-1)?.ending?.id;
  return (
    <div className={styles.endings}>
      {play.survey.endings.map(({ id, bad, label, message, runs, moves }) => (
        <button
          key={id}
          title={message}
          data-bad={bad && runs > 0}
          aria-pressed={id === current}
          disabled={moves === null}
          onClick={() => onPlay(moves ?? '')}
        >
          {bad ? <X aria-label="Wrong:" /> : <Check aria-hidden />}
          <span>{label}</span> {runs}
        </button>
      ))}
    </div>
  );
}
