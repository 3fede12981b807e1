/** An oxlint plugin that keeps the folders of `src/ui` from importing each other in a circle. */
import path from 'node:path';

const UI = path.resolve(import.meta.dirname, '../src/ui');

/**
 * A folder imports only folders that stand before it. `trace/*` is any other folder of the trace
 * view, such as a tab, and `*` any other view. To let one of those import another, list the latter.
 */
const LAYERS = [
  'worker',
  'shell',
  'kit',
  'trace/session',
  'trace/common',
  'trace/recording',
  'trace/opening',
  'trace/timeline',
  'trace/stacks',
  'trace/*',
  'trace/side',
  'trace',
  '*',
  'app',
  '.',
];

/** @param {string} file */
const folderOf = (file) => path.dirname(path.relative(UI, file)).replaceAll(path.sep, '/');

/** @param {string} folder */
function layerOf(folder) {
  if (LAYERS.includes(folder)) return LAYERS.indexOf(folder);
  return LAYERS.indexOf(folder.startsWith('trace/') ? 'trace/*' : '*');
}

/** @typedef {{ source?: { value?: unknown } | null }} ImportNode */

const layers = {
  /** @param {{ filename: string, report: (problem: { node: ImportNode, message: string }) => void }} context */
  create(context) {
    const importer = folderOf(context.filename);
    /** @param {ImportNode} node */
    const check = (node) => {
      const specifier = node.source?.value;
      if (typeof specifier !== 'string' || !specifier.startsWith('.')) return;
      const imported = folderOf(path.resolve(path.dirname(context.filename), specifier));
      if (imported.startsWith('..') || imported === importer) return;
      if (layerOf(imported) < layerOf(importer)) return;
      const message = `ui/${importer} may not import ui/${imported}: see scripts/lint-ui-layers.js.`;
      context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'ui' }, rules: { layers } };
