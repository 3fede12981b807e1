import type { EditorView } from '@codemirror/view';
import { useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { useTabView, useTrace, useTraceAnswer } from '../session/context';
import styles from './Query.module.css';
import { QueryBar } from './QueryBar';
import { Reference } from './Reference';
import { ResultTable } from './ResultTable';
import { runnerOf, type QueryState } from './runner';
import { SqlEditor } from './SqlEditor';

function Answer({ state: { step, outcome, error } }: { state: QueryState }) {
  if (error)
    return (
      <pre className={styles.error} role="alert">
        {error}
      </pre>
    );
  if (outcome?.plan) return <pre className={styles.plan}>{outcome.plan}</pre>;
  if (outcome)
    return (
      <>
        {outcome.lacks.length > 0 && <p className={styles.lack}>{outcome.lacks.join(' ')}</p>}
        <ResultTable table={outcome.table} />
      </>
    );
  return (
    !step && (
      <p className={styles.hint}>
        Choose an example, or write DuckDB's SQL. <kbd>Tab</kbd> completes a name, and{' '}
        <kbd>Ctrl</kbd>+<kbd>Enter</kbd> runs the query over the whole trace.
      </p>
    )
  );
}

/** A link holds the text. Only a click or a key runs it. */
export default function QueryTab() {
  const runner = runnerOf(useTrace());
  const state = useStore(runner.store);
  const [{ sql = '' }, change] = useTabView('query');
  const { value: tables, error } = useTraceAnswer('sql', 'schema', []);
  const editorRef = useRef<EditorView>(null);
  useEffect(() => void runner.start(), [runner]);
  if (!tables) return <p className={styles.hint}>{error ?? 'Loading…'}</p>;

  const edit = (text: string) => change({ sql: text || undefined });
  const run = (text: string) => {
    edit(text);
    void runner.run(text);
  };
  const insert = (text: string) => {
    editorRef.current?.dispatch(editorRef.current.state.replaceSelection(text));
    editorRef.current?.focus();
  };
  return (
    <div className={styles.tab}>
      <Reference {...{ tables, sql }} onRun={run} onInsert={insert} />
      <div className={styles.work}>
        <SqlEditor {...{ tables, editorRef }} value={sql} onChange={edit} onRun={run} />
        <QueryBar {...{ runner, state, sql }} />
        <div className={styles.answer}>
          <Answer state={state} />
        </div>
      </div>
    </div>
  );
}
