import { useState } from 'react';
import type { WordLayout } from '../../../analysis/locks/word-layouts';
import { Segmented, TextInput } from '../../kit/fields';
import { useTraceAnswer } from '../session/context';
import styles from './WordInspector.module.css';

export interface Word {
  text: string;
  layout: WordLayout;
}

export const EXAMPLE_WORD: Word = { text: '0xffff8df20655b081', layout: 'mutex' };

const LAYOUTS = [
  { value: 'mutex', label: 'mutex' },
  { value: 'rwsem', label: 'rwsem' },
  { value: 'old-rwsem', label: 'rwsem before 5.3' },
] as const;
const DECLARATIONS: Record<WordLayout, string> = {
  mutex: 'struct mutex { atomic_long_t owner; … }',
  rwsem: 'struct rw_semaphore { atomic_long_t count; atomic_long_t owner; … }',
  'old-rwsem': 'struct rw_semaphore { …; struct task_struct *owner; … }',
};
const FLAG_BITS = 3;
const NIBBLES = Array.from({ length: 16 }, (_, index) => 60 - 4 * index);

function Bits({ bits }: { bits: string }) {
  return (
    <div className={styles.bits} role="img" aria-label={`In binary: ${bits}`}>
      {NIBBLES.map((lowest) => (
        <div key={lowest}>
          <b>{parseInt(bits.slice(60 - lowest, 64 - lowest), 2).toString(16)}</b>
          {[3, 2, 1, 0].map((offset) => (
            <span
              key={offset}
              data-flag={lowest + offset < FLAG_BITS}
              data-bit={bits[63 - lowest - offset]}
            >
              {bits[63 - lowest - offset]}
            </span>
          ))}
        </div>
      ))}
    </div>
  );
}

export function WordInspector({ first }: { first: Word }) {
  const [{ text, layout }, setWord] = useState(first);
  const { value, error } = useTraceAnswer('locks', 'decodeWord', [text, layout]);
  return (
    <div className={styles.inspector}>
      <div className={styles.inputs}>
        <TextInput
          label="The word, in hexadecimal"
          value={text}
          aria-invalid={error !== undefined}
          onChange={(next) => setWord({ text: next, layout })}
        />
        <Segmented
          label="Layout"
          options={LAYOUTS}
          value={layout}
          onChange={(next) => setWord({ text, layout: next })}
        />
      </div>
      <output data-error={error !== undefined}>{error ?? value?.verdict}</output>
      {value && (
        <>
          <Bits bits={value.bits} />
          <dl>
            <dt>Bits 63 to 3</dt>
            <dd>
              {value.task ? <code>{`(struct task_struct *) ${value.task}`}</code> : 'No task.'}
            </dd>
            {value.flags.toReversed().map(({ bit, name, meaning, isSet }) => (
              <div key={bit} data-set={isSet}>
                <dt>
                  {`Bit ${bit}: ${isSet ? 'set' : 'clear'} `}
                  <code>{name}</code>
                </dt>
                <dd>
                  {isSet ? meaning : `When set: ${meaning[0].toLowerCase()}${meaning.slice(1)}`}
                </dd>
              </div>
            ))}
          </dl>
        </>
      )}
      <p>
        <code>{DECLARATIONS[layout]}</code>
        <br />
        perf reads a mutex&apos;s word when the wait has the MUTEX flag, an rwsem&apos;s when its
        flags are exactly READ or WRITE, and none for other locks.
      </p>
    </div>
  );
}
