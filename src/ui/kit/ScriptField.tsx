import { messageOf } from '../../base/input-error';
import type { ScenarioOf } from '../../scenario/scenario';
import { adjustScenario, currentOf, editScenario } from '../shell/workspace';
import { useAnswer } from '../worker/use-answer';
import { TextArea } from './fields';
import { Verdict } from './Workbench';

type Scripted = ScenarioOf<'ring' | 'threads'>;

interface Props<Op> {
  scenario: Scripted;
  script: Op[];
  format: (script: Op[]) => Promise<string>;
  parse: (text: string) => Promise<Op[]>;
  placeholder: string;
}

/** The user may have put the script aside while the worker was reading it. */
function withOps(scenario: Scripted, script: unknown[]): Scripted {
  const change = scenario.script ? { script } : { shelved: { ...scenario.shelved, script } };
  return { ...scenario, ...change } as Scripted;
}

/**
 * Edits a scenario's ops as text. The text goes into the scenario as typed, with its comments and
 * mistakes, and the ops follow whenever it parses.
 */
export function ScriptField<Op>({ scenario, script, format, parse, placeholder }: Props<Op>) {
  const { kind, scriptText } = scenario;
  const { value: check, pending } = useAnswer(
    [script, scriptText] as const,
    async ([ops, text]) => {
      const formatted = await format(ops);
      try {
        // A file whose `script` was edited by hand has a text that no longer says the same.
        const isOutdated = text !== undefined && (await format(await parse(text))) !== formatted;
        return { formatted, isOutdated };
      } catch (error) {
        return { formatted, error: messageOf(error) };
      }
    },
  );

  const type = async (text: string) => {
    editScenario({ ...scenario, scriptText: text }, { merge: 'script' });
    // The check above reports a mistake.
    const ops = await parse(text).catch(() => undefined);
    const now = currentOf(kind)?.scenario;
    if (ops && now?.scriptText === text) adjustScenario(withOps(now, ops));
  };
  const typed = check?.isOutdated && !pending ? undefined : scriptText;
  const error = typed === undefined ? undefined : check?.error;
  return (
    <>
      <TextArea
        label="Script"
        rows={9}
        placeholder={placeholder}
        value={typed ?? check?.formatted ?? ''}
        aria-invalid={error !== undefined}
        onChange={(text) => void type(text)}
      />
      {error && <Verdict tone="bad">{error}</Verdict>}
    </>
  );
}
