import { useState } from 'react';
import { flushSync } from 'react-dom';
import { messageOf } from '../../base/input-error';
import { TextArea } from './fields';
import { Verdict } from './Workbench';

interface Props<Op> {
  script: Op[];
  /** The script as text, shown unless it is the one that was typed. */
  formatted: string | undefined;
  parse: (text: string) => Promise<Op[]>;
  onChange: (script: Op[]) => void;
  rows: number;
  placeholder: string;
}

/** Edits a scenario's ops as text. */
export function ScriptField<Op>({ script, formatted = '', parse, onChange, ...area }: Props<Op>) {
  // The typed text, with its comments and mistakes, stays for as long as its ops are the scenario's.
  const [typed, setTyped] = useState<{ text: string; ops: Op[]; error?: string }>();
  const draft = typed?.ops === script ? typed : undefined;

  const read = async (text: string) => {
    setTyped({ ...draft, text, ops: script });
    try {
      const ops = await parse(text);
      // Both in one render, or the text would flick back to its formatted form.
      flushSync(() => {
        setTyped((now) => now && { text: now.text, ops });
        onChange(ops);
      });
    } catch (error) {
      setTyped((now) => now && { ...now, error: messageOf(error) });
    }
  };
  return (
    <>
      <TextArea
        {...area}
        label="Script"
        value={draft?.text ?? formatted}
        aria-invalid={draft?.error !== undefined}
        onChange={(text) => void read(text)}
      />
      {draft?.error && <Verdict tone="bad">{draft.error}</Verdict>}
    </>
  );
}
