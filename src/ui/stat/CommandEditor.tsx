import { CircleAlert } from 'lucide-react';
import { useId, useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import type { Problem } from '../../engine/areas/stat';
import type { GlossaryEntry } from '../../models/counters/glossary/glossary';
import { Button } from '../kit/Button';
import styles from './CommandEditor.module.css';
import { type Completion, completionAt } from './completion';
import { EntryText } from './EntryText';

interface EditorProps {
  text: string;
  onChange: (text: string) => void;
  /** Comes before the change that it makes. */
  onPaste: (before: string, pasted: string, after: string) => unknown;
  glossary: readonly GlossaryEntry[];
  problem?: Problem;
}

/** The same text behind the field gives it its height, and carries the mark. */
function Backdrop({ text, span }: { text: string; span: Problem['span'] }) {
  const { start, end } = span ?? { start: 0, end: 0 };
  return (
    <div className={styles.backdrop} aria-hidden>
      {text.slice(0, start)}
      {span && <mark>{text.slice(start, end)}</mark>}
      {`${text.slice(end)}\n`}
    </div>
  );
}

export function CommandEditor({ text, onChange, onPaste, glossary, problem }: EditorProps) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [completion, setCompletion] = useState<Completion>();
  const [active, setActive] = useState(0);

  const put = (name: string, { start, end }: { start: number; end: number }) => {
    flushSync(() => onChange(text.slice(0, start) + name + text.slice(end)));
    setCompletion(undefined);
    field.current?.focus();
    field.current?.setSelectionRange(start + name.length, start + name.length);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!completion) return;
    const count = completion.entries.length;
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: () => setActive((active + 1) % count),
      ArrowUp: () => setActive((active + count - 1) % count),
      Enter: () => put(completion.entries[active].name, completion),
      Tab: () => put(completion.entries[active].name, completion),
      Escape: () => setCompletion(undefined),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
    if (/^(Arrow(Left|Right)|Home|End)$/.test(event.key)) setCompletion(undefined);
  };
  // A name that is being completed is not wrong yet.
  const shown = completion ? undefined : problem;
  const span = shown?.span;

  return (
    <div className={styles.editor}>
      <div className={styles.field} data-invalid={shown !== undefined}>
        <Backdrop text={text} span={span} />
        <textarea
          ref={field}
          rows={1}
          aria-label="perf command or event list"
          aria-autocomplete="list"
          aria-controls={completion && id}
          aria-activedescendant={completion && `${id}-${active}`}
          aria-invalid={shown !== undefined}
          aria-describedby={shown && `${id}-problem`}
          placeholder="Paste a perf stat command, or an event list such as {cycles,instructions},branches"
          spellCheck={false}
          value={text}
          onKeyDown={onKeyDown}
          onBlur={() => setCompletion(undefined)}
          onClick={() => setCompletion(undefined)}
          onPaste={({ clipboardData, currentTarget: { selectionStart, selectionEnd } }) => {
            const pasted = clipboardData.getData('text').replace(/\r\n?/g, '\n');
            onPaste(text.slice(0, selectionStart), pasted, text.slice(selectionEnd));
          }}
          onChange={({ target: { value, selectionStart }, nativeEvent }) => {
            onChange(value);
            const isPaste =
              nativeEvent instanceof InputEvent && nativeEvent.inputType === 'insertFromPaste';
            setCompletion(isPaste ? undefined : completionAt(value, selectionStart, glossary));
            setActive(0);
          }}
        />
      </div>
      {completion && (
        <div className={styles.completions} id={id} role="listbox" aria-label="Names">
          {completion.entries.map((entry, index) => (
            <div
              key={entry.name}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault();
                put(entry.name, completion);
              }}
            >
              <EntryText entry={entry} />
            </div>
          ))}
        </div>
      )}
      {shown && (
        <p className={styles.problem} id={`${id}-problem`} role="alert">
          <CircleAlert aria-hidden />
          <span>{shown.message}</span>
          {span &&
            shown.suggestions.map((name) => (
              <Button key={name} variant="link" onClick={() => put(name, span)}>
                {`Use ${name}`}
              </Button>
            ))}
        </p>
      )}
    </div>
  );
}
