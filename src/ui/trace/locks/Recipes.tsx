import { Download } from 'lucide-react';
import { useState } from 'react';
import eprobe from '../../../../recipes/lock-owner-eprobe.sh?raw';
import kprobe from '../../../../recipes/lock-owner-kprobe.sh?raw';
import bpftrace from '../../../../recipes/lock-owner.bt?raw';
import { Button } from '../../kit/Button';
import { CopyBlock, CopyButton } from '../../kit/CopyBlock';
import { download } from '../../kit/download';
import { Segmented } from '../../kit/fields';
import { PresetCommands } from '../recording/PresetCommands';
import styles from './Locks.module.css';

const RECIPES = [
  {
    label: 'trace-cmd',
    about:
      'An event probe reads the owner of each mutex and rwsem as a wait begins. It needs 64-bit Linux 5.19 or later, and no BPF.',
    script: { name: 'lock-owner-eprobe.sh', text: eprobe },
    command: 'sudo sh lock-owner-eprobe.sh trace.dat sleep 5',
  },
  {
    label: 'perf',
    about:
      'Kprobes read the owner of each mutex and rwsem just before a wait begins. It needs 64-bit Linux 5.19 or later, and no BPF.',
    script: { name: 'lock-owner-kprobe.sh', text: kprobe },
    command: 'sudo sh lock-owner-kprobe.sh perf.data sleep 5',
  },
  {
    label: 'bpftrace',
    about:
      'It needs Linux 5.19 or later with BTF. Open its output alone, or with a perf.data that was recorded meanwhile with -k mono.',
    script: { name: 'lock-owner.bt', text: bpftrace },
    command: 'sudo bpftrace lock-owner.bt > owners.txt',
  },
  {
    label: 'Without a script',
    about:
      'This records kernel locks (Linux 5.19 or later) and the locks of programs, with their callers. Owners are then inferred.',
  },
];
const OPTIONS = RECIPES.map(({ label }, value) => ({ label, value }));

export function Recipes() {
  const [chosen, setChosen] = useState(0);
  const { about, script, command } = RECIPES[chosen];
  return (
    <div className={styles.recipes}>
      <Segmented label="Recorder" options={OPTIONS} value={chosen} onChange={setChosen} />
      <p>{about}</p>
      {command ? <CopyBlock text={command} /> : <PresetCommands preset="locks" />}
      {script && (
        <div className={styles.script}>
          <div>
            <code>{script.name}</code>
            <CopyButton text={script.text} label="the script" />
            <Button icon={Download} onClick={() => download(script.name, new Blob([script.text]))}>
              Save
            </Button>
          </div>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- keys must be able to scroll it */}
          <pre tabIndex={0}>{script.text}</pre>
        </div>
      )}
    </div>
  );
}
