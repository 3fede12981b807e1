// Compiles `import code from './NAME.as.ts?wasm'` with AssemblyScript. The module's bytes are inlined, so every build has them.

const QUERY = /\?wasm$/;
const OPTIONS = ['-O3', '--noAssert', '--runtime', 'stub', '--importMemory', '--enable', 'simd'];

/** @param {string} file */
async function compile(file) {
  const { main } = await import('assemblyscript/asc');
  /** @type {string | Uint8Array} */
  let binary = '';
  const { error } = await main([file, '--outFile', 'module.wasm', ...OPTIONS], {
    stderr: process.stderr,
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) throw error;
  return `export default Uint8Array.from(atob('${Buffer.from(binary).toString('base64')}'), (char) => char.charCodeAt(0));`;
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
