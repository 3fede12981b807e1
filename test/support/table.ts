/** A table's rows as objects, by the ids of its columns. */
export const recordsOf = ({ columns, rowCount }) =>
  Array.from({ length: rowCount }, (_, row) =>
    Object.fromEntries(columns.map(({ id, values }) => [id, values[row]])),
  );
