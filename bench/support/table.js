/**
 * @typedef {'ms' | 'MiB' | 'kB' | 'B' | 'count'} Unit
 *
 * @typedef {object} Row One line of the report.
 * @property {string} work What was measured, and against what.
 * @property {Unit} unit
 * @property {number} ours
 * @property {number} [peer] With it, the limits bound `ours / peer`; without it, `ours`.
 * @property {number} [must]
 * @property {number} [aim]
 */

/** @param {number} value @param {Unit} unit */
function amount(value, unit) {
  if (unit === 'count') return String(value);
  if (unit === 'ms' && value >= 1000) return `${(value / 1000).toFixed(2)} s`;
  return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}

/** @param {Row} row */
function cells({ work, unit, ours, peer, must, aim }) {
  const result = peer === undefined ? ours : ours / peer;
  /** @param {number | undefined} limit */
  const verdict = (limit) => {
    if (limit === undefined) return '';
    const bound = peer === undefined ? amount(limit, unit) : `${limit}x`;
    return `${bound}: ${result <= limit ? 'met' : '**missed**'}`;
  };
  const compared =
    peer === undefined
      ? ['', '']
      : [amount(peer, unit), `${result.toFixed(result < 0.2 ? 3 : 2)}x`];
  return [work, amount(ours, unit), ...compared, verdict(must), verdict(aim)];
}

/** @param {Row[]} rows */
export function markdownTable(rows) {
  const head = ['Work', 'Ours', 'Against', 'Ratio', 'Must', 'Aim'];
  const rule = ['---', '--:', '--:', '--:', '---', '---'];
  return [head, rule, ...rows.map(cells)].map((line) => `| ${line.join(' | ')} |`).join('\n');
}
