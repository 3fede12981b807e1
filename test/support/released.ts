import fs from 'node:fs';

const FOLDER = 'test/fixtures/released';
const read = (name) => fs.readFileSync(`${FOLDER}/${name}`, 'utf8');

/** Scenario files and their links, as releases wrote them. They are added to, and never edited. */
export const RELEASED = fs
  .readdirSync(FOLDER, { recursive: true })
  .filter((file) => file.endsWith('.json'))
  .map((file) => ({
    name: file.replace('.json', ''),
    text: read(file),
    fragment: new URL(read(file.replace('.json', '.link'))).hash.slice(1),
  }));
