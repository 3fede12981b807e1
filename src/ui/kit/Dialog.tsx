import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { IconButton } from './Button';
import styles from './Dialog.module.css';

/** Left alone, the browser would focus the Close button. */
function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>('textarea, input:not([type=radio], [type=checkbox])')?.focus();
}

/** Open for as long as it is rendered. */
export function Dialog(props: {
  title: string;
  narrow?: boolean;
  onClose: () => void;
  children: ReactNode;
}) {
  const titleId = useId();
  return (
    <dialog
      ref={showModal}
      className={styles.dialog}
      aria-labelledby={titleId}
      data-narrow={props.narrow}
      closedby="any"
      onClose={props.onClose}
    >
      <div className={styles.title}>
        <h2 id={titleId}>{props.title}</h2>
        <IconButton
          icon={X}
          label="Close"
          onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}
        />
      </div>
      {props.children}
    </dialog>
  );
}
