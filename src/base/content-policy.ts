/**
 * The Content-Security-Policy, which names no other origin. `code` is where scripts and workers may
 * come from. The zstd and xz decoders fetch their WebAssembly from `data:` addresses.
 */
function policyFor(code: string): string {
  return [
    "default-src 'self' data: blob:",
    `script-src ${code} 'wasm-unsafe-eval'`,
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

export const SITE_POLICY = policyFor("'self'");
export const SINGLE_FILE_POLICY = policyFor("'unsafe-inline' blob:");
