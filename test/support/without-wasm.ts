import { vi } from 'vitest';

/** Runs `work` as where no WebAssembly memory can be had, so that the readers take every record themselves. */
export async function withoutWasm(work) {
  const memory = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    throw new RangeError('could not allocate memory');
  });
  try {
    return await work();
  } finally {
    memory.mockRestore();
  }
}
