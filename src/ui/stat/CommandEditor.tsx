import { CircleAlert } from 'lucide-react';
import { useId, useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import type { Problem } from '../../engine/areas/stat';
import { Button } from '../kit/Button';
import styles from './CommandEditor.module.css';
import { type Completion, completionAt } from './completion';

interface EditorProps {
  text: string;
  onChange: (text: string) => void;
  /** Returns whether the pasted text was taken for something other than a command. */
  onPaste: (text: string) => boolean;
  names: readonly string[];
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

export function CommandEditor({ text, onChange, onPaste, names, problem }: EditorProps) {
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
    const count = completion.names.length;
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: () => setActive((active + 1) % count),
      ArrowUp: () => setActive((active + count - 1) % count),
      Enter: () => put(completion.names[active], completion),
      Tab: () => put(completion.names[active], completion),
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
          onPaste={(event) =>
            onPaste(event.clipboardData.getData('text')) && event.preventDefault()
          }
          onChange={({ target }) => {
            onChange(target.value);
            setCompletion(completionAt(target.value, target.selectionStart, names));
            setActive(0);
          }}
        />
      </div>
      {completion && (
        <div className={styles.completions} id={id} role="listbox" aria-label="Event names">
          {completion.names.map((name, index) => (
            <div
              key={name}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault();
                put(name, completion);
              }}
            >
              {name}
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
