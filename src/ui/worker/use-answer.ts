import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { shallow } from 'zustand/shallow';
import { messageOf } from '../../base/input-error';

export interface Answer<Question, Value> {
  /** The last good answer. It stays while a new one is on its way, and after a refusal. */
  value: Value | undefined;
  /** What `value` answers. */
  question: Question | undefined;
  error: string | undefined;
  pending: boolean;
}

interface Settled<Question, Value> {
  good?: { question: Question; value: Value };
  question?: Question;
  error?: string;
}

/**
 * Asks whenever an item of `question` changes, and not while it is null. Only one question is out at
 * a time, and of those that come meanwhile only the last is asked, so scrubbing builds no queue.
 */
export function useAnswer<Question extends readonly unknown[], Value>(
  question: Question | null,
  ask: (question: Question) => Promise<Value>,
): Answer<Question, Value> {
  const [settled, setSettled] = useState<Settled<Question, Value>>({});
  const lastAsked = useRef<Question>(undefined);
  const pending = question !== null && !shallow(question, settled.question);

  const askNow = useEffectEvent(async (asked: Question) => {
    lastAsked.current = asked;
    const outcome = await ask(asked).then(
      (value) => ({ good: { question: asked, value }, error: undefined }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    setSettled((earlier) => ({ ...earlier, ...outcome, question: asked }));
  });
  useEffect(() => {
    // An answer that has come may not be in this render yet, and must not be asked for again.
    if (pending && lastAsked.current === settled.question) void askNow(question);
  });

  const error = question === null ? undefined : settled.error;
  return { value: settled.good?.value, question: settled.good?.question, error, pending };
}
