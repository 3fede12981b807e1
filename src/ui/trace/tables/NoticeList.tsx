import { CopyBlock } from '../../kit/CopyBlock';
import { Badge } from '../../kit/Workbench';
import { useTrace } from '../session/context';
import styles from './Tables.module.css';

export function NoticeList() {
  const { notices } = useTrace().info;
  return (
    <ul className={styles.notices} aria-label="Notices">
      {notices.map(({ kind, message, command }) => (
        <li key={message}>
          <Badge>{kind.replaceAll('-', ' ')}</Badge>
          <p>{message}</p>
          {command && <CopyBlock text={command} />}
        </li>
      ))}
      {notices.length === 0 && (
        <li>
          <p>Nothing was skipped or guessed in reading this trace.</p>
        </li>
      )}
    </ul>
  );
}
