import { perfCommand, perfloupeCommand, type PresetName } from '../../../base/record-presets';
import { CopyBlock } from '../../kit/CopyBlock';
import styles from './Recording.module.css';

/** How to record a preset, with perfloupe on the machine or without. */
export function PresetCommands({ preset }: { preset: PresetName }) {
  return (
    <dl className={styles.commands}>
      <dt>With perfloupe</dt>
      <dd>
        <CopyBlock text={perfloupeCommand(preset)} label="perfloupe's command" />
      </dd>
      <dt>With perf alone</dt>
      <dd>
        <CopyBlock text={perfCommand(preset)} label="perf's command" scrolls />
      </dd>
    </dl>
  );
}
