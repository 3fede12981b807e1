import { create } from 'zustand';

/** Text that the browser would not copy for us, which is shown for the user to copy. */
export const useUncopied = create<{ text?: string; note?: string }>(() => ({}));

/** Returns whether it worked. A page on plain http has no clipboard, and any page may be refused it. */
export async function copyText(text: string, note?: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    useUncopied.setState({ text, note });
    return false;
  }
}
