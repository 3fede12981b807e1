// Vite's own `build.license` leaves out workers and fonts, which hold most of what must be credited.
import fs from 'node:fs';
import path from 'node:path';

const PACKAGE_FOLDER = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

/** @typedef {Record<'name' | 'version' | 'license', string> & { author?: string | { name: string } }} Manifest */

/** @param {string} folder */
function noticeOf(folder) {
  const read = (/** @type {string} */ name) => fs.readFileSync(path.join(folder, name), 'utf8');
  /** @type {unknown} */
  const manifest = JSON.parse(read('package.json'));
  const { name, version, license, author } = /** @type {Manifest} */ (manifest);
  const texts = fs
    .readdirSync(folder)
    .filter((file) => LICENSE_FILE.test(file))
    .map(read);
  const holder = typeof author === 'object' ? author.name : author;
  const notice = `Copyright ${holder ?? 'its authors'}, under the standard ${license} licence.`;
  return `${name} ${version} (${license})\n\n${texts.join('\n\n').trim() || notice}`;
}

/** @type {Set<string>} */
const bundled = new Set();

/**
 * Notes the packages in a build. A worker is a build of its own, and needs it too.
 * @returns {import('vite').Plugin}
 */
export function collectLicenses() {
  return {
    name: 'collect-licenses',
    generateBundle(_, bundle) {
      for (const output of Object.values(bundle)) {
        for (const id of output.type === 'chunk' ? output.moduleIds : []) {
          const folder = PACKAGE_FOLDER.exec(id)?.[0];
          if (folder) bundled.add(folder);
        }
      }
    },
  };
}

/** @param {string[]} others Packages that no script imports, such as fonts. */
export function licenseText(others) {
  const folders = [...bundled, ...others.map((name) => `node_modules/${name}`)];
  const own = `perfloupe\n\n${fs.readFileSync('LICENSE', 'utf8')}\nIt contains the following.`;
  return `${[own, ...folders.map(noticeOf).sort()].join(RULE)}\n`;
}
