/** Of the editor's text, which a link holds. */
export const MAX_SQL_LENGTH = 20_000;
