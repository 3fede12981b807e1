import { useEffect, useState } from 'react';
import { droppedFiles } from '../shell/files';
import { openFiles } from '../trace/opening/open-files';
import styles from './App.module.css';

const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

/** Takes files that are dropped anywhere on the page. */
export function DropTarget() {
  // Each element that the pointer crosses sends an enter and a leave.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      name: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      act?: (event: DragEvent) => void,
    ) =>
      addEventListener(
        name,
        (event) => {
          if (!carriesFiles(event)) return;
          event.preventDefault();
          act?.(event);
        },
        { signal: listening.signal },
      );
    on('dragenter', () => setDepth((entered) => entered + 1));
    on('dragleave', () => setDepth((entered) => Math.max(entered - 1, 0)));
    on('dragover');
    on('drop', ({ dataTransfer }) => {
      setDepth(0);
      if (dataTransfer) openFiles(droppedFiles(dataTransfer));
    });
    return () => listening.abort();
  }, []);

  if (depth === 0) return null;
  return (
    <div className={styles.dropVeil}>
      <strong>Drop to open</strong>
      It stays on this computer.
    </div>
  );
}
