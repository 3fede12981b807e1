/** Under sudo, only the recording needs root. Its files and the browser are the user's. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isRoot } from './machine';

export interface SudoUser {
  name: string;
  uid: number;
  gid: number;
}

export function sudoUser(): SudoUser | undefined {
  const { SUDO_USER: name, SUDO_UID, SUDO_GID } = process.env;
  const [uid, gid] = [Number(SUDO_UID), Number(SUDO_GID)];
  return isRoot() && name && uid > 0 && gid >= 0 ? { name, uid, gid } : undefined;
}

/** A folder changes hands last, so that nothing in it can be swapped meanwhile. */
export function handOver(name: string, user: SudoUser): void {
  if (fs.lstatSync(name).isDirectory()) {
    for (const entry of fs.readdirSync(name)) handOver(path.join(name, entry), user);
  }
  fs.lchownSync(name, user.uid, user.gid);
}

/** For good. A browser refuses to run as root, and a server should not. */
export function become({ name, uid, gid }: SudoUser): void {
  // Node has had initgroups since 0.9, but its types lack it.
  (process as unknown as { initgroups(user: string, group: number): void }).initgroups(name, gid);
  process.setgid?.(gid);
  process.setuid?.(uid);
  Object.assign(process.env, { HOME: os.userInfo().homedir, USER: name, LOGNAME: name });
  // sudo drops this, and the desktop's session is found through it.
  const session = `/run/user/${uid}`;
  if (fs.existsSync(session)) process.env.XDG_RUNTIME_DIR ??= session;
}
