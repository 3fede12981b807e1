import type { Finding } from '../../../analysis/finding';
import { showError } from '../../shell/messages';
import type { TraceSession } from '../session/session';
import { contains } from '../session/viewport';
import { showInstant } from './instant';

/** Opens the Locks tab on a finding's lock, at the instant that shows it. Other findings leave the tab alone. */
export function showLockFinding(
  { client, view }: TraceSession,
  { lock, atNs, fromNs, toNs }: Finding,
): void {
  if (lock === undefined) return;
  const ns = atNs ?? (fromNs + toNs) / 2;
  const { range } = view.get();
  view.set({ tab: 'locks', range: range && contains(range, ns) ? range : null });
  showInstant(view, ns);
  client
    .call('locks', 'lockKey', lock)
    .then((key) => view.changeTab('locks', { lock: key, table: 'chains' }), showError);
}
