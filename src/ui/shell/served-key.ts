import { servedFolder, SYMBOLS_QUERY } from '../../base/served-files';

let key: string | undefined;

/** The command that serves this page has answered to this key. */
export const rememberServedKey = (accepted: string) => void (key = accepted);

/** Where a worker asks that command for names. Undefined on any other server. */
export const servedSymbolsUrl = () =>
  key && new URL(servedFolder(key) + SYMBOLS_QUERY, location.href).href;
