import type { Header, SwapSite } from './events';
import { takeSamples } from './hardware';
import { headerOf, resetHeader, type Ring } from './ring';

/**
 * The driver's compare-and-swap loop on one trailer header. Returns the last header that it saw:
 * the one it replaced or, for aux_set_alert, the full one that made it give up.
 */
export function swapHeader(ring: Ring, block: number, site: SwapSite, alert: boolean): Header {
  let from = headerOf(ring, block);
  ring.observe?.({
    kind: 'load',
    site,
    block,
    header: from,
    contested: ring.racingSamples?.has(ring.attempts + 1) ?? false,
  });
  while (!(site === 'aux_set_alert' && from.full)) {
    const attempt = ++ring.attempts;
    const racingSamples = ring.racingSamples?.get(attempt);
    if (racingSamples) takeSamples(ring, racingSamples, true);
    ring.counts.swaps++;
    const found = racingSamples ? headerOf(ring, block) : from;
    if (found.full === from.full && found.overflow === from.overflow) {
      resetHeader(ring, block, alert);
      ring.observe?.({ kind: 'swap', site, block, attempt, from, alert });
      break;
    }
    ring.counts.retries++;
    ring.observe?.({ kind: 'retry', site, block, attempt, from, found });
    from = found;
  }
  return from;
}
