/** The HTML form of an excerpt: the single-file app, with the excerpt in an element that is never run. */
export const EXCERPT_ID = 'perfloupe-excerpt';
export const EXCERPT_TAG = `<script type="text/plain" id="${EXCERPT_ID}">`;

/** The single-file app without its samples. It lies beside `index.html`. */
export const VIEWER_FILE = 'viewer.html';

export const MAX_NOTE_LENGTH = 4000;
export const MAX_EXCERPT_EVENTS = 3_000_000;
