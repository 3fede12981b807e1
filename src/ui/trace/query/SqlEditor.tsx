import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type RefObject } from 'react';
import { MAX_SQL_LENGTH } from '../../../base/sql-limits';
import { formatCount } from '../../../base/units';
import type { TableSchema } from '../../../engine/sql/table';
import { showError } from '../../shell/messages';
import { completionsOf, DUCKDB } from './completion';
import styles from './Query.module.css';

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.null, tags.bool], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.number, color: 'var(--warn)' },
  { tag: tags.comment, color: 'var(--text-muted)' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', fontSize: '0.78rem', lineHeight: '1.55' },
  '.cm-content': { caretColor: 'var(--text)', padding: '0.4rem 0' },
  '.cm-placeholder': { color: 'var(--text-muted)' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--text-muted)' },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 0.3rem 0 0.6rem' },
  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--line-strong)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    fontFamily: 'var(--font-mono)',
    fontSize: '0.75rem',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '0.15rem 0.5rem' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--accent-soft)',
    color: 'var(--text)',
  },
  '.cm-completionMatchedText': { color: 'var(--accent)', textDecoration: 'none' },
  '.cm-completionDetail': { color: 'var(--text-muted)', fontStyle: 'normal' },
});

const withinLimit = EditorState.transactionFilter.of((change) => {
  if (change.newDoc.length <= MAX_SQL_LENGTH) return change;
  showError(`A query may have at most ${formatCount(MAX_SQL_LENGTH)} characters.`);
  return [];
});

/** Tab takes a completion. Enter always starts a line, even after a word that is the start of another. */
const COMPLETION_KEYS = [
  { key: 'Tab', run: acceptCompletion },
  ...completionKeymap.filter(({ key }) => key !== 'Enter'),
];

interface Props {
  value: string;
  tables: readonly TableSchema[];
  onChange: (sql: string) => void;
  onRun: (sql: string) => void;
  editorRef: RefObject<EditorView | null>;
}

export function SqlEditor({ value, tables, onChange, onRun, editorRef }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent((view: EditorView) => {
    closeCompletion(view);
    onRun(view.state.doc.toString());
    return true;
  });
  const firstValue = useEffectEvent(() => value);

  useEffect(() => {
    const view = new EditorView({
      parent: parent.current!,
      doc: firstValue(),
      extensions: [
        keymap.of([
          { key: 'Mod-Enter', run: (view) => run(view) },
          ...COMPLETION_KEYS,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        lineNumbers(),
        placeholder('SELECT … FROM states'),
        DUCKDB.language,
        syntaxHighlighting(COLOURS),
        autocompletion({
          override: completionsOf(tables),
          icons: false,
          interactionDelay: 0,
          defaultKeymap: false,
        }),
        THEME,
        withinLimit,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'SQL', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.toString());
        }),
      ],
    });
    editorRef.current = view;
    return () => view.destroy();
  }, [tables, editorRef]);

  useEffect(() => {
    const view = editorRef.current!;
    if (value !== view.state.doc.toString())
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value } });
  }, [value, editorRef]);

  return <div ref={parent} className={styles.editor} />;
}
