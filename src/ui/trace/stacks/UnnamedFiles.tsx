import { FileUp, FolderOpen } from 'lucide-react';
import { formatPercent } from '../../../base/units';
import { Button } from '../../kit/Button';
import { CopyBlock } from '../../kit/CopyBlock';
import { Hint } from '../../kit/Workbench';
import { pickFiles } from '../opening/open-files';
import { useScope, useTrace, useTraceAnswer } from '../session/context';
import { useSettingsWithout } from './settings';
import styles from './Stacks.module.css';

const FILES_LISTED = 50;

/** The files whose frames have no names, and how to get them. */
export function UnnamedFiles() {
  const { symbolFiles, notices } = useTrace().info;
  const answer = useTraceAnswer('stacks', 'unnamed', [
    useSettingsWithout('search'),
    useScope(),
  ]).value;
  if (!answer) return null;
  const { files, commands, canBeNamed } = answer;
  return (
    <div className={styles.sheet}>
      <h3>
        {files.length > 0
          ? 'Files with unnamed frames, by the weight of the stacks that have any'
          : 'Every frame that lies in a file has a name'}
      </h3>
      {commands.length > 0 && (
        <>
          <p>
            Run this on the recording's machine, and drop what it writes on this page. Names appear
            at once.
          </p>
          <CopyBlock text={commands.join('\n')} />
        </>
      )}
      {files.length > 0 && !canBeNamed && (
        <p>
          This format keeps the names that its recorder found. Only the kernel's can be added, and
          for Perfetto those of files with a build id.
        </p>
      )}
      {files.length > 0 && (
        <div className={styles.actions}>
          <Button icon={FileUp} onClick={() => pickFiles()}>
            Add files
          </Button>
          <Button icon={FolderOpen} onClick={() => pickFiles({ folder: true })}>
            Add a folder
          </Button>
        </div>
      )}
      <ul className={styles.files} aria-label="Files with unnamed frames">
        {files.slice(0, FILES_LISTED).map(({ path, share, buildId, isStripped }) => (
          <li key={path}>
            <meter value={share} aria-label={`Share of ${path}`} />
            <span>{formatPercent(share)}</span>
            <bdi>{path}</bdi>
            <small>
              {isStripped
                ? 'Found, but it has no name there: add its debug file'
                : buildId && `Build id ${buildId}`}
            </small>
          </li>
        ))}
      </ul>
      {symbolFiles.length > 0 && <Hint>{`Names come from ${symbolFiles.join(', ')}.`}</Hint>}
      {notices.map(
        ({ kind, message }) =>
          /^(symbols|kallsyms)-/.test(kind) && <Hint key={message}>{message}</Hint>,
      )}
    </div>
  );
}
