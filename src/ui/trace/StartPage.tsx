import { ArrowLeft, ClipboardPaste, FileUp, FolderOpen } from 'lucide-react';
import { use, useEffect, useState } from 'react';
import { formatBytes } from '../../base/units';
import type { NamedBlob } from '../../engine/blob-host';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { TextArea } from '../kit/fields';
import { openScenario } from '../shell/workspace';
import { openFiles, pickFiles, useRefusedFiles } from './opening/open-files';
import { showSession, START_PAGE } from './opening/publish';
import { HAS_SAMPLES, SAMPLES } from './opening/samples';
import { RecordYourOwn } from './recording/RecordYourOwn';
import { SessionContext } from './session/context';
import styles from './StartPage.module.css';

const openText = (text: string) => openFiles([{ name: 'pasted text', blob: new Blob([text]) }]);

function PasteDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('');
  return (
    <Dialog title="Paste a trace" onClose={onClose}>
      <div className={styles.paste}>
        <TextArea
          label="Trace text"
          rows={14}
          wrap="off"
          value={text}
          onChange={setText}
          placeholder="Lines from tracefs, trace-cmd report, perf script or babeltrace"
        />
        <Button variant="primary" disabled={text.trim() === ''} onClick={() => openText(text)}>
          Open the text
        </Button>
      </div>
    </Dialog>
  );
}

/** The files that a link was made on. */
interface Awaited {
  name: string;
  size: number;
  symbolFiles?: string[];
}

function request({ size, symbolFiles = [] }: Awaited): string {
  const also = symbolFiles.length > 0 ? ` with ${symbolFiles.join(', ')} for its names` : '';
  return `Drop that recording here (${formatBytes(size)})${also}, and you land on the spot that was shared.`;
}

function openWithoutLink(files: NamedBlob[]): void {
  openScenario(START_PAGE);
  openFiles(files);
}

export function StartPage({ awaited }: { awaited?: Awaited }) {
  const refused = useRefusedFiles().files;
  const open = use(SessionContext);
  const [isPasting, setIsPasting] = useState(false);
  useEffect(() => {
    const onPaste = ({ clipboardData, target }: ClipboardEvent) => {
      const text = clipboardData?.getData('text');
      if (text && !(target instanceof HTMLTextAreaElement)) openText(text);
    };
    addEventListener('paste', onPaste);
    return () => removeEventListener('paste', onPaste);
  }, []);

  return (
    <div className={styles.page}>
      <section className={styles.drop} data-awaiting={awaited !== undefined}>
        <FileUp aria-hidden />
        <h2>{awaited ? `This link points into ${awaited.name}` : 'Where did the time go?'}</h2>
        <p>
          {awaited
            ? request(awaited)
            : 'Drop perf.data, trace.dat, an LTTng folder, a Perfetto trace, or ftrace or perf text, packed or not.'}
          <br />
          It is read in this browser, and never leaves it.
        </p>
        <div className={styles.actions}>
          <Button variant="primary" icon={FileUp} onClick={() => pickFiles()}>
            Choose files
          </Button>
          <Button icon={FolderOpen} onClick={() => pickFiles({ folder: true })}>
            Choose a folder
          </Button>
          <Button icon={ClipboardPaste} onClick={() => setIsPasting(true)}>
            Paste text
          </Button>
          {awaited && refused && (
            <Button onClick={() => openWithoutLink(refused)}>Open the other file instead</Button>
          )}
          {open && (
            <Button
              icon={ArrowLeft}
              onClick={() => showSession(open)}
            >{`Back to ${open.source.name}`}</Button>
          )}
        </div>
      </section>
      <section hidden={!HAS_SAMPLES}>
        <h2>Try a recording</h2>
        <div className={styles.samples}>
          {SAMPLES.filter(({ isUnlisted }) => !isUnlisted).map(
            ({ name, format, title, about, view }) => (
              <button
                key={name}
                onClick={() =>
                  openScenario({ ...START_PAGE, source: { type: 'sample', name }, ...view })
                }
              >
                <strong>{title}</strong>
                <span>{about}</span>
                <code>{`${name} · ${format}`}</code>
              </button>
            ),
          )}
        </div>
      </section>
      <RecordYourOwn />
      {isPasting && <PasteDialog onClose={() => setIsPasting(false)} />}
    </div>
  );
}
