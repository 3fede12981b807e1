import type { Finding } from '../../analysis/finding';
import { showError } from '../shell/messages';
import { useOpenTrace } from '../trace/open-trace';
import { useTraceView } from '../trace/view-state';
import { changeLockView, showInstant } from './settings';

/** Opens the Locks tab on a finding's lock, at the instant that shows it. Other findings leave the tab alone. */
export function showLockFinding({ lock, atNs, fromNs, toNs }: Finding): void {
  const trace = useOpenTrace.getState();
  if (lock === undefined || !trace) return;
  const ns = atNs ?? (fromNs + toNs) / 2;
  useTraceView.setState(({ range }) => ({
    tab: 'locks',
    range: range && range.fromNs <= ns && ns <= range.toNs ? range : null,
  }));
  showInstant(ns);
  trace.client
    .call('locks', 'lockKey', lock)
    .then((key) => changeLockView({ lock: key, table: 'chains' }), showError);
}
