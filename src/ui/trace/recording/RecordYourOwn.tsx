import { Download } from 'lucide-react';
import { useState } from 'react';
import throttling from '../../../../recipes/throttling.sh?raw';
import { CLAIM_RECORDING, PRESETS, type PresetName } from '../../../base/record-presets';
import { Button } from '../../kit/Button';
import { CopyBlock } from '../../kit/CopyBlock';
import { download } from '../../kit/download';
import { Segmented } from '../../kit/fields';
import { PresetCommands } from './PresetCommands';
import styles from './Recording.module.css';

export function ThrottlingRecipe() {
  return (
    <div className={styles.recipe}>
      <Button icon={Download} onClick={() => download('throttling.sh', new Blob([throttling]))}>
        Save throttling.sh
      </Button>
      <CopyBlock text={`sudo sh throttling.sh perf.data sleep 5\n${CLAIM_RECORDING}`} />
    </div>
  );
}

const presetWay = (label: string, preset: PresetName) => ({
  label,
  about: PRESETS[preset].about,
  commands: <PresetCommands preset={preset} />,
});

const WAYS = [
  presetWay('Everything', 'everything'),
  presetWay('CPU', 'cpu'),
  presetWay('Locks', 'locks'),
  {
    label: 'Throttling',
    about: 'When a cgroup ran out of quota, even on a CPU that stayed busy.',
    commands: <ThrottlingRecipe />,
  },
  {
    label: 'trace-cmd',
    about: 'The scheduler and interrupts, without perf.',
    commands: <CopyBlock text="sudo trace-cmd record -e sched -e irq sleep 5" />,
  },
];
const OPTIONS = WAYS.map(({ label }, value) => ({ label, value }));

export function RecordYourOwn() {
  const [chosen, setChosen] = useState(0);
  const { about, commands } = WAYS[chosen];
  return (
    <section className={styles.section}>
      <header>
        <h2>Record your own</h2>
        <Segmented label="What to record" options={OPTIONS} value={chosen} onChange={setChosen} />
        <p>{about}</p>
      </header>
      {commands}
    </section>
  );
}
