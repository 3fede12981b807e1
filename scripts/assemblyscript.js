// Compiles `import code from './NAME.as.ts?wasm'` with AssemblyScript. The module's bytes are inlined, so every build has them.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';

/** The compiler runs as a command. Importing it would add its own globals to every file's types. */
const COMPILER = createRequire(import.meta.url).resolve('assemblyscript/bin/asc.js');
const QUERY = /\?wasm$/;
const OPTIONS = ['-O3', '--noAssert', '--runtime', 'stub', '--importMemory', '--enable', 'simd'];

/** @param {string} file */
async function compile(file) {
  const command = [COMPILER, file, '--outFile', '', ...OPTIONS];
  const { stdout } = await promisify(execFile)(process.execPath, command, { encoding: 'base64' });
  return `export default Uint8Array.from(atob('${stdout}'), (char) => char.charCodeAt(0));`;
}

/** @returns {import('vite').Plugin} */
export const assemblyScript = () => ({
  name: 'assemblyscript',
  enforce: 'pre',
  load: {
    filter: { id: QUERY },
    handler(id) {
      const file = id.replace(QUERY, '');
      this.addWatchFile(file);
      return compile(file);
    },
  },
});
