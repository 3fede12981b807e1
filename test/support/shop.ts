/** Recordings of one service whose time goes to known places. Each `time.json` was worked out from perf's own text. */
import fs from 'node:fs';
import { fixturePath, samplePath } from './read';
import { openPaths } from './schedule';

export const SHOP_SYMBOLS = fixturePath('recorded/shop-symbols/symbols.tar.xz');

const SAMPLES = {
  'profile-fp': 'profile-6.12.tar.xz',
  'causes-perf': 'causes-6.12.tar.xz',
  'serve-before': 'serve-before-6.12.tar.xz',
  'serve-lock': 'serve-lock-6.12.tar.xz',
  'serve-markers': 'serve-markers-6.12.trace.dat.xz',
};

export const shopPaths = (name) =>
  name in SAMPLES
    ? [samplePath(SAMPLES[name])]
    : [fixturePath(`recorded/${name}/perf.data.xz`), SHOP_SYMBOLS];

export const openShop = (name) => openPaths(...shopPaths(name));

export const referenceOf = (name) =>
  JSON.parse(fs.readFileSync(fixturePath(`recorded/${name}/time.json`), 'utf8'));
