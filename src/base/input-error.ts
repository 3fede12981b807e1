/** A refusal of what the user gave us. The message names the cause and, where there is one, the cure. */
export class InputError extends Error {
  override name = 'InputError';
  /** A command that cures it. The message ends with it, and the page offers it to copy. */
  readonly command: string | undefined;

  constructor(message: string, options?: ErrorOptions & { command?: string }) {
    super(message, options);
    this.command = options?.command;
  }
}

/** The files name addresses and hold no trace. A page that has one open gives them to it. */
export class SymbolsOnlyError extends InputError {
  override name = 'SymbolsOnlyError';
}

const INPUT_ERROR_NAMES = ['InputError', 'TooLargeError', 'SymbolsOnlyError'];

/** Goes by name, since an error that crossed a worker boundary has lost its class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && INPUT_ERROR_NAMES.includes(error.name);
}

export function isSymbolsOnly(error: unknown): boolean {
  return error instanceof Error && error.name === 'SymbolsOnlyError';
}

export function commandOf(error: unknown): string | undefined {
  return isInputError(error) ? error.command : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
