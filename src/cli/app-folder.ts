import { fileURLToPath } from 'node:url';

/** This module is built into dist/cli/assets. */
export const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../../app', import.meta.url));
