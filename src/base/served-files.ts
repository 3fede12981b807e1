/** The command line's link to files that it serves: `#open=KEY` lists them at `files/KEY/`. */
export const OPEN_PARAMETER = 'open';
export const servedFolder = (key: string) => `files/${encodeURIComponent(key)}/`;
