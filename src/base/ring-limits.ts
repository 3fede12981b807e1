export const MAX_SIZING_STALL_US = 600e6;
export const MAX_SIZING_DELAY_US = 10e6;
