/** At most `most` letters, the last of them an ellipsis if any are left out. No surrogate pair is cut in two. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  const letters = Array.from(text.slice(0, 2 * most + 1));
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : text;
}
