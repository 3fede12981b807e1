import { withoutTemplateArguments } from '../../../base/frame-names';
import styles from './labels.module.css';

/** A stack, one frame a line. A frame's whole name is its tooltip. */
export function Frames({ frames }: { frames: readonly { name: string; isFaint?: boolean }[] }) {
  return (
    <ol className={styles.frames}>
      {frames.map(({ name, isFaint }, depth) => (
        <li key={depth} title={name} data-faint={isFaint}>
          <bdi>{withoutTemplateArguments(name)}</bdi>
        </li>
      ))}
    </ol>
  );
}
