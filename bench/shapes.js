import fs from 'node:fs';
import path from 'node:path';
import { inTurn, perfloupe } from './support/measure.js';
import { SHAPES } from './support/shape-list.js';

const WRITE_CHARACTERS = 1 << 20;

/** @param {string} file @param {Iterable<string>} pieces */
function write(file, pieces) {
  fs.writeFileSync(file, '');
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_CHARACTERS) continue;
    fs.appendFileSync(file, text);
    text = '';
  }
  fs.appendFileSync(file, text);
}

/**
 * Each shape against a quarter of itself: linear work takes 4 times as long, quadratic work 16.
 * @type {import('./support/workspace.js').Benchmark}
 */
export default function shapes(workspace) {
  const files = ['whole.txt', 'quarter.txt'].map((name) => path.join(workspace.scratch, name));
  const commands = files.map((file) => perfloupe('summary', file));
  return SHAPES.map(({ name, size, text, status }) => {
    write(files[0], text(size));
    write(files[1], text(size / 4));
    const [whole, quarter] = inTurn(commands, workspace.rounds(1), { status });
    const work = `${name}, against a quarter of that`;
    return { work, unit: 'ms', ours: whole.ms, peer: quarter.ms, must: 5 };
  });
}
