import { ArrowRight, Lock } from 'lucide-react';
import type { RacePlay } from '../../engine/areas/race';
import type { Actor } from '../../models/races/race';
import type { Choice } from '../../models/races/replay';
import { Button } from '../kit/Button';
import { Term } from '../kit/Term';
import styles from './Programs.module.css';

interface Props {
  play: RacePlay;
  index: number;
  onMove: (actor: Actor) => void;
}

const VARIABLE_HINTS: Partial<Record<string, string>> = {
  'p.state': "The task's state word. TASK_WAKING has no letter in a trace, so it comes out as R.",
  'p.on_rq': '1 while the task is on a run queue, running or not.',
  'p.on_cpu': '1 until the CPU has finished switching away from the task.',
  'rq lock': "The lock of CPU A's run queue.",
  prev_state: 'The copy of the state that __schedule read under the lock.',
  header: "The flags in the trailer of block alert_mark: f is 'full', and a is 'alert wanted'.",
  alert: 'The interrupt that tells the driver to hand full blocks to perf.',
  alert_mark: 'The block that is to raise the next alert.',
  tested: 'The copy of the header that the driver tests, and makes the new value from.',
  expected: 'The copy that cdsg, the compare-and-swap instruction, compares with memory.',
  last_match: "The shard's one-entry cache. It holds no reference.",
  'T.refcnt': 'References to the thread. The tree holds one; the last to go frees it.',
};

function outlookOf(choice: Choice): string {
  if (choice.kind === 'blocked') return `Blocked: ${choice.reason}`;
  if (choice.kind === 'finished') return `Done. ${choice.reason}`;
  if (choice.bad === 0) return 'After this move, no run goes wrong.';
  if (choice.bad === choice.runs) return 'After this move, every run goes wrong.';
  return `After this move, ${choice.bad} of ${choice.runs} runs go wrong.`;
}

function Program({ play, index, onMove, actor }: Props & { actor: Actor }) {
  const { name, role, lines } = play.programs[actor];
  const { choices, move } = play.steps[index];
  const choice = choices[actor];
  const next = choice.kind === 'finished' ? null : choice.line;
  const Pointer = choice.kind === 'blocked' ? Lock : ArrowRight;
  return (
    <div className={styles.program} data-actor={actor} role="group" aria-label={name}>
      <h2>
        {name} <span>{role}</span>
      </h2>
      <ol>
        {lines.map(({ id, code, fn, fix }) => (
          <li
            key={id}
            title={fn}
            data-ran={move?.line === id ? (move.harm ? 'harm' : 'now') : undefined}
            data-fix={play.fixed ? fix : undefined}
            aria-current={id === next ? 'step' : undefined}
          >
            <span>{id === next && <Pointer aria-hidden />}</span>
            <b>{id}</b>
            <code>{code}</code>
            {play.fixed && fix && <small>{fix === 'removed' ? 'gone' : 'fix'}</small>}
          </li>
        ))}
      </ol>
      <footer data-kind={choice.kind}>
        <Button
          title={`Key: ${actor}`}
          aria-disabled={choice.kind !== 'move'}
          onClick={() => onMove(actor)}
        >
          Move {actor}
        </Button>
        <p>{outlookOf(choice)}</p>
      </footer>
    </div>
  );
}

function Variables({ play, index, owner }: Omit<Props, 'onMove'> & { owner?: Actor }) {
  const before = play.steps[Math.max(index - 1, 0)].variables;
  const { variables } = play.steps[index];
  return (
    <dl style={{ flexGrow: variables.filter((variable) => variable.owner === owner).length }}>
      {variables.map(({ name, value, owner: holder }, at) => {
        const hint = VARIABLE_HINTS[name];
        return (
          holder === owner && (
            <div key={name} data-changed={value !== before[at].value}>
              <dt>{hint ? <Term hint={hint}>{name}</Term> : name}</dt>
              <dd key={value}>{value}</dd>
            </div>
          )
        );
      })}
    </dl>
  );
}

/** The two programs, with the variables between them. */
export function Programs(props: Props) {
  return (
    <div className={styles.programs}>
      <Program {...props} actor="A" />
      <div className={styles.variables}>
        <h2>Shared</h2>
        <Variables {...props} />
        <h2>A's own</h2>
        <Variables {...props} owner="A" />
      </div>
      <Program {...props} actor="B" />
    </div>
  );
}
