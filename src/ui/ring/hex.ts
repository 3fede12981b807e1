export function hex(value: number | bigint, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

export function address(value: number): string {
  return `0x${hex(value, 8)}`;
}
