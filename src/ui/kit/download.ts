export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // The browser has taken the data by the next task.
  setTimeout(() => URL.revokeObjectURL(href));
}
