import { useState } from 'react';
import { messageOf } from '../../base/input-error';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { TextArea } from '../kit/fields';
import { Hint, Verdict } from '../kit/Workbench';
import styles from './StatView.module.css';
import type { Pasting } from './use-pasting';

const PROMPTS = {
  cpu: {
    title: 'Find the machine',
    label: 'Output of lscpu or dmesg, or /proc/cpuinfo',
    hint: 'lscpu tells the CPU, SMT and whether it is a guest. dmesg tells how many counters the kernel found.',
    action: 'Use this machine',
  },
  output: {
    title: 'Compare with a real run',
    label: 'Output of perf stat',
    hint: 'The default form, -x or -j, in any locale. Intervals and CPUs are averaged.',
    action: 'Compare',
  },
  events: {
    title: 'Add event names',
    label: "A vendor's event JSON",
    hint: "A file from perf's pmu-events or from Intel's perfmon. Only names and encodings that the catalog lacks are kept.",
    action: 'Add the events',
  },
};

export type PasteKind = keyof typeof PROMPTS;

export function PasteDialog(props: {
  kind: PasteKind;
  scenario: StatScenario;
  onSubmit: Pasting['onSubmit'];
  onClose: () => void;
}) {
  const { kind, scenario, onSubmit, onClose } = props;
  const { title, label, hint, action } = PROMPTS[kind];
  const [text, setText] = useState(kind === 'output' ? (scenario.observed ?? '') : '');
  const [refusal, setRefusal] = useState<string>();
  const submit = () =>
    onSubmit(kind, text).then(onClose, (error: unknown) => setRefusal(messageOf(error)));
  return (
    <Dialog title={title} onClose={onClose}>
      <div className={styles.paste}>
        <TextArea
          label={label}
          placeholder={label}
          rows={14}
          wrap="off"
          value={text}
          onChange={setText}
        />
        <Hint>{`${hint} You can also drop the file on the page.`}</Hint>
        {refusal && <Verdict tone="bad">{refusal}</Verdict>}
        <Button variant="primary" onClick={() => void submit()}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
