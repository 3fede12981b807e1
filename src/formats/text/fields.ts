import type { Field } from '../../trace/event-type';
import { MAX_NAME_BYTES } from './heading';

/** `key=value` between blanks, or the system calls' `key: value` between commas. */
const EQUALS_KEY = /(?<=^|\s)[[(]?([A-Za-z_]\w{0,63})=(?!=)/g;
const COLON_KEY = /(?:^|, )([A-Za-z_]\w{0,63}): /g;

/** Drops keys that lie within a task's name, as in `comm=x pid=1 prio=2 pid=204`. */
function outsideNames(keys: RegExpExecArray[]): RegExpExecArray[] {
  const kept: RegExpExecArray[] = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    kept.push(key);
    if (!key[1].endsWith('comm')) continue;
    const limit = key.index + key[0].length + MAX_NAME_BYTES + 1;
    const first = index + 1;
    for (let next = first; next < keys.length && keys[next].index <= limit; next++) {
      if (keys[next][1] === key[1].replace(/comm$/, 'pid')) index = next - 1;
    }
  }
  return kept;
}

/** Splits the body of any event into named fields. What has no name is called `text`. */
export function splitFields(body: string): Field[] {
  const text = body.trim();
  const isList = /^\w+: (0x)?[\da-f]+(,|\)?$)/.test(text);
  const keys = outsideNames([...text.matchAll(isList ? COLON_KEY : EQUALS_KEY)]);
  const fields = keys.map((key, index) => {
    const value = text.slice(key.index + key[0].length, keys[index + 1]?.index).trim();
    const isEnclosed = isList || /^[[(]/.test(key[0]);
    return { name: key[1], value: isEnclosed ? value.replace(/[\])]$/, '') : value };
  });
  const unnamed = text.slice(0, keys[0]?.index).trim();
  return unnamed ? [{ name: 'text', value: unnamed }, ...fields] : fields;
}
