import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { copyText } from '../shell/clipboard';
import { IconButton } from './Button';
import styles from './CopyBlock.module.css';

const CONFIRMATION_MS = 1500;
/** A line that breaks after a dash would turn `-F` into `- F`. */
const OPTION = /(?<=\s)(--?\w)/;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setIsCopied] = useState(false);
  const copy = async () => {
    setIsCopied(await copyText(text));
    setTimeout(() => setIsCopied(false), CONFIRMATION_MS);
  };
  return (
    <IconButton
      icon={isCopied ? Check : Copy}
      label={`Copy ${label}`}
      onClick={() => void copy()}
    />
  );
}

interface CopyBlockProps {
  text: string;
  /** Completes "Copy …". */
  label?: string;
  /** Lines scroll sideways, for a command that would wrap into a wall of text. */
  scrolls?: boolean;
}

/** A command, ready to copy. */
export function CopyBlock({ text, label = 'the command', scrolls = false }: CopyBlockProps) {
  return (
    <div className={styles.block}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- keys must be able to scroll it */}
      <pre data-scrolls={scrolls} tabIndex={scrolls ? 0 : undefined}>
        {text
          .split(OPTION)
          .map((part, index) => (index % 2 === 0 ? part : <span key={index}>{part}</span>))}
      </pre>
      <CopyButton text={text} label={label} />
    </div>
  );
}
