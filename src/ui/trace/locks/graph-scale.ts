interface Size {
  width: number;
  height: number;
}

/** Five layers with the longest thread names still fit beside a table, in a window of 1280 pixels. */
const LEAST = 0.62;
/** A picture that has to scroll anyway gains nothing from smaller letters. */
const SCROLLING = 0.8;
const MOST = 1.35;

/** The picture shrinks to fit its width, and grows if both ways have room. `unit` is its natural scale. */
export function scaleFor(picture: Size, room: Size, unit: number): number {
  const fitting = Math.min(
    room.width / picture.width,
    Math.max(room.height / picture.height, unit),
  );
  return fitting < LEAST * unit ? SCROLLING * unit : Math.min(fitting, MOST * unit);
}
