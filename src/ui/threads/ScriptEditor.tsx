import type { Op } from '../../scenario/threads';
import { ScriptField } from '../kit/ScriptField';
import { Hint } from '../kit/Workbench';
import { callEngine } from '../worker/model-engine';
import { useEngine } from '../worker/use-engine';
import { TableTerm } from './terms';

export function ScriptEditor(props: { script: Op[]; onChange: (ops: Op[]) => void }) {
  const formatted = useEngine('threads', 'formatScript', [props.script]).value;
  return (
    <>
      <ScriptField
        {...props}
        formatted={formatted}
        parse={(text) => callEngine('threads', 'parseScript', text)}
        rows={9}
        placeholder={'findnew 100/101\nfind 101\nremove 101\nput 101'}
      />
      <Hint>
        <TableTerm name="Script" /> ops: findnew, find, put, remove. Name a thread as tid or
        pid/tid.
      </Hint>
    </>
  );
}
