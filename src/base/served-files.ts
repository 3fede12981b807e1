/** The command line's link to files that it serves: `#open=KEY` lists them at `files/KEY/`. */
export const OPEN_PARAMETER = 'open';
/** Beside it: the thread search to open them with. */
export const SEARCH_PARAMETER = 'search';
export const servedFolder = (key: string) => `files/${encodeURIComponent(key)}/`;

/** Under that folder, followed by a `WantedFile` as JSON: the names that the command can find for it. */
export const SYMBOLS_QUERY = 'symbols?wanted=';

/** After a file's number: send it uncompressed, or send only its first PROBE_BYTES, to time the connection. */
export const PLAIN_QUERY = '?plain';
export const PROBE_QUERY = '?probe';
export const PROBE_BYTES = 8 << 20;
