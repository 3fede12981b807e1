import type { Op, ThreadsScenario } from '../../scenario/threads';
import { ScriptField } from '../kit/ScriptField';
import { Hint } from '../kit/Workbench';
import { callEngine } from '../worker/model-engine';
import { TableTerm } from './terms';

export function ScriptEditor(props: { scenario: ThreadsScenario; script: Op[] }) {
  return (
    <>
      <ScriptField
        {...props}
        format={(ops) => callEngine('threads', 'formatScript', ops)}
        parse={(text) => callEngine('threads', 'parseScript', text)}
        placeholder={'findnew 100/101\nfind 101\nremove 101\nput 101'}
      />
      <Hint>
        <TableTerm name="Script" /> ops: findnew, find, put, remove. Name a thread as tid or
        pid/tid.
      </Hint>
    </>
  );
}
