import { useEffect, useRef } from 'react';
import { Dialog } from '../kit/Dialog';
import { TextArea } from '../kit/fields';
import { useUncopied } from '../shell/clipboard';
import styles from './App.module.css';

export function CopyDialog({ text }: { text: string }) {
  const { note } = useUncopied();
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => area.current?.select(), []);
  return (
    <Dialog title="Copy this" onClose={() => useUncopied.setState({ text: undefined })}>
      <div className={styles.uncopied}>
        <p>
          This browser keeps the page from the clipboard. Press <kbd>Ctrl</kbd> <kbd>C</kbd> to
          copy.
        </p>
        <TextArea
          ref={area}
          label="Text to copy"
          readOnly
          rows={6}
          value={text}
          onChange={() => {}}
        />
        {note && <p>{note}</p>}
      </div>
    </Dialog>
  );
}
