import { useState, type SubmitEvent } from 'react';
import { MAX_NOTE_LENGTH } from '../../../base/excerpt-page';
import { messageOf } from '../../../base/input-error';
import { formatBytes, formatDuration, plural } from '../../../base/units';
import { Button } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { download } from '../../kit/download';
import { Segmented, Switch, TextArea } from '../../kit/fields';
import { showDone } from '../../shell/messages';
import { viewerHtml } from '../../shell/standalone';
import { useClock } from '../common/labels';
import { useTrace, useTraceAnswer } from '../session/context';
import type { TraceSession } from '../session/session';
import { scenarioOfView } from '../session/view-scenario';
import styles from './Excerpt.module.css';

const FORMS = [
  { value: 'perfloupe', label: '.perfloupe' },
  { value: 'html', label: 'HTML page' },
] as const;
const FORM_HINTS = {
  perfloupe: 'The smallest. It opens in this page, and with every perfloupe command.',
  html: 'About 5 MB more. It holds perfloupe, without SQL, and opens offline.',
};

function partsOf({ info, view }: TraceSession) {
  const { range, viewport } = view.get();
  const whole = { fromNs: 0, toNs: info.durationNs };
  const isZoomed = viewport.fromNs > 0 || viewport.toNs < whole.toNs;
  return [
    ...(range ? [{ value: 'range', label: 'Selected range', range }] : []),
    ...(isZoomed ? [{ value: 'viewport', label: 'In view', range: viewport }] : []),
    { value: 'whole', label: 'Whole trace', range: whole },
  ];
}

export default function ExcerptDialog({ onClose }: { onClose: () => void }) {
  const session = useTrace();
  const { info, view, source, client } = session;
  const clock = useClock();
  const [parts] = useState(() => partsOf(session));
  const [part, setPart] = useState(parts[0].value);
  const [note, setNote] = useState(info.excerpt?.note ?? '');
  const [replacesNames, setReplacesNames] = useState(false);
  const [form, setForm] = useState<keyof typeof FORM_HINTS>('perfloupe');
  const [isSaving, setIsSaving] = useState(false);
  const [fault, setFault] = useState<string>();
  const { range } = parts.find(({ value }) => value === part)!;
  const inside = useTraceAnswer('excerpt', 'inventory', [range]).value;

  const save = async () => {
    const stem = replacesNames ? '' : `${source.name.replace(/(\.[a-z]\w*)+$/i, '')}-`;
    const name = `${stem}excerpt.${form}`;
    const stored = scenarioOfView(view.get(), info);
    const choice = { range, name: source.name, note: note.trim(), replacesNames, view: stored };
    const viewer = form === 'html' ? await viewerHtml() : undefined;
    const blob = await client.call('excerpt', 'save', choice, viewer);
    download(name, blob);
    showDone(`Saved ${name}: ${formatBytes(blob.size)}.`);
    onClose();
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setIsSaving(true);
    save().catch((error: unknown) => {
      setFault(messageOf(error));
      setIsSaving(false);
    });
  };

  const hasSql = !replacesNames && view.get().query?.sql;
  const counts = inside && [
    `${plural(inside.events, 'event')} with their fields`,
    `the states of ${plural(inside.threads, 'thread')}`,
    inside.waits > 0 && plural(inside.waits, 'lock wait'),
    inside.spans > 0 && plural(inside.spans, 'span'),
    inside.hasStacks && 'stacks with their names',
  ];
  return (
    <Dialog title="Save an excerpt" narrow onClose={onClose}>
      <form className={styles.form} onSubmit={submit}>
        {parts.length > 1 && (
          <Segmented label="Time" options={parts} value={part} onChange={setPart} />
        )}
        <section className={styles.inside} aria-label="What is inside">
          <h3>{`${formatDuration(range.toNs - range.fromNs)} from ${clock(range.fromNs, 6)} s`}</h3>
          <ul>
            <li>{counts ? `${counts.filter(Boolean).join(', ')}.` : 'Counting…'}</li>
            <li>The events outside this time that begin, end or explain what crosses its edges.</li>
            <li>
              {`This view, with its zoom, selection and tab${hasSql ? ', and the text of your SQL' : ''}.`}
              {view.get().search.trim() && ' The threads that your search hides are inside too.'}
            </li>
          </ul>
          {parts.length === 1 && <small>For a part, first drag on the ruler or zoom in.</small>}
        </section>
        <TextArea
          label="Note"
          placeholder="A note for whoever opens it"
          rows={3}
          maxLength={MAX_NOTE_LENGTH}
          value={note}
          onChange={setNote}
        />
        <div>
          <Switch label="Replace names" value={replacesNames} onChange={setReplacesNames} />
          <small>
            {replacesNames
              ? 'Replaced: the names of threads, cgroups, the host, files, user functions, probes and spans, also in your note, and other text in events. Kept: kernel functions, system calls, interrupts, ids, addresses, times and other numbers.'
              : 'The names of threads, cgroups, the host, files and functions are inside, as is any text in events.'}
          </small>
        </div>
        <div>
          <Segmented label="Save as" options={FORMS} value={form} onChange={setForm} />
          <small>{FORM_HINTS[form]}</small>
        </div>
        <div className={styles.actions}>
          <span role="alert">{inside?.refusal ?? fault}</span>
          <Button type="submit" variant="primary" disabled={isSaving || !!inside?.refusal}>
            {isSaving ? 'Saving…' : 'Save'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
