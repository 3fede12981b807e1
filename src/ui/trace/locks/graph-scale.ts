interface Size {
  width: number;
  height: number;
}

/** Below this, names would be under 10 pixels high, so the picture scrolls instead. */
const LEAST = 0.87;
const MOST = 1.35;

/** The picture shrinks to fit its width, and grows if both ways have room. `unit` is its natural scale. */
export function scaleFor(picture: Size, room: Size, unit: number): number {
  const fitting = Math.min(
    room.width / picture.width,
    Math.max(room.height / picture.height, unit),
  );
  return Math.min(Math.max(fitting, LEAST * unit), MOST * unit);
}
