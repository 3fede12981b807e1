/** Whether the whole text fits a pattern, in which `*` stands for any letters and `?` for one. It never backtracks twice, so no pattern is slow. */
export function matchesPattern(pattern: string, text: string): boolean {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (pattern[next] === '*') [star, resume] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [at, next] = [++resume, star + 1];
    else return false;
  }
  return /^\**$/.test(pattern.slice(next));
}
