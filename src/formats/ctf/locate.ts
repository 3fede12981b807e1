/** CTF 2's field location procedure (CTF2-SPEC-2.0, section 6.4.2). */
import { Undecodable } from './bit-cursor';
import type { FieldLocation } from './declarations';
import type { Control, Field } from './field';

type Path = FieldLocation['path'];

/** `open` are the fields being bound, outermost first. They are not yet among their parents' children. */
function follow(field: Field | undefined, path: Path, open: readonly Field[]): Control | undefined {
  if (!field) return undefined;
  const { kind } = field.type;
  const index = open.indexOf(field);
  const current = index < 0 ? undefined : open[index + 1];
  if (kind === 'integer') return path.length === 0 && !field.integer!.isFloat ? field : undefined;
  if (kind === 'struct') {
    const members = current ? [...field.children, current] : field.children;
    return follow(
      members.find(({ declaredName }) => declaredName === path[0]),
      path.slice(1),
      open,
    );
  }
  // Within an array or a variant, the path goes on in the element or the option that is being decoded.
  if (kind !== 'variant' || index >= 0) return follow(current, path, open);
  const controls = new Map(field.children.map((option) => [option, follow(option, path, open)]));
  if (![...controls.values()].some(Boolean)) return undefined;
  return {
    value() {
      const control = controls.get(field.chosen());
      if (!control) throw new Undecodable();
      return control.value();
    },
  };
}

/** `root` is the location's scope, if it names one. */
export function locate(
  { scope, path }: FieldLocation,
  root: Field | undefined,
  open: readonly Field[],
) {
  const structs = open.filter(({ type }) => type.kind === 'struct');
  const names: string[] = [];
  let parents = 0;
  for (const name of path) {
    if (name !== null) names.push(name);
    else if (names.pop() === undefined) parents++;
  }
  if (scope === undefined) return follow(structs[structs.length - 1 - parents], names, open);
  return parents === 0 ? follow(root, names, open) : undefined;
}
