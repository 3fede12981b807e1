import { MessageSquareText, X } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../../kit/Button';
import { useTrace } from '../session/context';
import styles from './Excerpt.module.css';

/** What the sender of an excerpt wrote. Once it is hidden, Notices still has it. */
export function ExcerptNote() {
  const note = useTrace().info.excerpt?.note;
  const [isHidden, setIsHidden] = useState(false);
  if (!note || isHidden) return null;
  return (
    <aside className={styles.note} aria-label="The sender's note">
      <MessageSquareText aria-hidden size="1em" />
      <strong>Sender’s note</strong>
      <p>{note}</p>
      <IconButton icon={X} label="Hide the note" onClick={() => setIsHidden(true)} />
    </aside>
  );
}
