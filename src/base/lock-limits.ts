export const FIRST_DRAWN_LOCKS = 8;
export const MAX_DRAWN_LOCKS = 96;
