import { useRef, useState } from 'react';
import { messageOf } from '../../base/input-error';
import type { Absorbed, TextKind } from '../../models/counters/absorb';
import type { StatScenario } from '../../scenario/stat';
import { useDroppedText } from '../shell/files';
import { currentOf, editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';

const TYPING = 'command';

/** What a paste or a drop led to. It shows until the next edit. */
export interface Outcome extends Absorbed {
  isRefusal?: boolean;
}

/** The three ways in which text arrives: the command's field, a dialog, and a drop. */
export function usePasting(scenario: StatScenario) {
  const [outcome, setOutcome] = useState<Outcome>();
  const merge = useRef(TYPING);
  const settle = (next: Outcome, key?: string) => {
    if (next.scenario !== currentOf('stat')?.scenario) editScenario(next.scenario, { merge: key });
    setOutcome(next);
  };
  const refusal = (error: unknown): Outcome => ({
    scenario,
    message: messageOf(error),
    isRefusal: true,
  });

  useDroppedText(async (text) => {
    const kinds = await callEngine('stat', 'kindsOfText', text);
    if (kinds.length > 0)
      settle(await callEngine('stat', 'absorb', scenario, kinds, text).catch(refusal));
    return kinds.length > 0;
  });

  /** The field takes the text at once, and gives it up if it turns out to be more than a command. */
  const onPaste = async (before: string, pasted: string, after: string) => {
    const key = (merge.current = `paste ${performance.now()}`);
    const next = await callEngine('stat', 'absorbPaste', scenario, before, pasted, after).catch(
      refusal,
    );
    merge.current = TYPING;
    const plain = before + pasted + after;
    const events = currentOf('stat')?.scenario.events ?? plain;
    // Keys that were typed in the meantime stay.
    settle(
      next.scenario.events === plain ? { ...next, scenario: { ...next.scenario, events } } : next,
      key,
    );
  };
  return {
    outcome: outcome?.scenario === scenario ? outcome : undefined,
    onPaste,
    onType: (events: string) => editScenario({ ...scenario, events }, { merge: merge.current }),
    /** Rejects with the refusal, for the dialog to show. */
    onSubmit: async (kind: TextKind, text: string) => {
      const kinds = await callEngine('stat', 'kindsOfText', text);
      settle(
        await callEngine('stat', 'absorb', scenario, kinds.includes(kind) ? kinds : [kind], text),
      );
    },
  };
}

export type Pasting = ReturnType<typeof usePasting>;
