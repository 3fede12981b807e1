import type { FrameKind, FrameName } from '../base/frame-names';

/** An index into a `FunctionTable`. */
export type FunctionId = number;

/** Stores each distinct function once. */
export class FunctionTable {
  readonly all: FrameName[] = [];
  private readonly ids = new Map<string, FunctionId>();

  intern(name: string, kind: FrameKind, module = '', isUnnamed = false): FunctionId {
    const key = `${kind}\0${module}\0${name}`;
    let id = this.ids.get(key);
    if (id === undefined)
      this.ids.set(key, (id = this.all.push({ name, kind, module, isUnnamed }) - 1));
    return id;
  }
}
