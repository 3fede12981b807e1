import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { csvParseRows } from 'd3';
import { useState } from 'react';
import { beforeEach, expect, test, vi } from 'vitest';
import { exportedRows, tableOf } from '../../../src/base/table';
import { csvText } from '../../../src/base/csv';
import { DataTable } from '../../../src/ui/kit/DataTable';

const columns = [
  { id: 'thread', title: 'Thread', unit: 'text', value: (row) => row.name },
  { id: 'running_ns', title: 'Running', value: (row) => row.ns, unit: 'duration' },
];
const rows = [
  { name: 'b', ns: 9 },
  { name: '<b>c</b>', ns: undefined },
  { name: 'a', ns: 100 },
];
const tableWith = (given) =>
  tableOf({ id: 'threads', title: 'Threads', columns, sortBy: 'running_ns' }, given);

function Table({ rows: given, ...props }) {
  const [sort, onSort] = useState();
  return <DataTable table={tableWith(given)} baseNs={0n} {...{ sort, onSort }} {...props} />;
}

const names = () =>
  screen
    .getAllByRole('row')
    .slice(1)
    .map((row) => row.firstChild.textContent);

// happy-dom lays nothing out, and the table draws only the rows that fit.
beforeEach(() => {
  const height = vi.spyOn(HTMLElement.prototype, 'clientHeight', 'get').mockReturnValue(240);
  return () => height.mockRestore();
});

test('sorts figures by size, with the unknown last either way', async () => {
  render(<Table rows={rows} />);
  expect(names()).toEqual(['a', 'b', '<b>c</b>']);
  await userEvent.click(screen.getByRole('button', { name: 'Running' }));
  expect(names()).toEqual(['b', 'a', '<b>c</b>']);
  expect(screen.getAllByRole('columnheader')[1].getAttribute('aria-sort')).toBe('ascending');
});

test('moves the selection in the order shown', async () => {
  const onSelect = vi.fn<(value: unknown) => void>();
  const props = { rows, onSelect, isSelected: (row) => rows[row].name === 'a' };
  render(<Table {...props} />);
  screen.getByRole('grid').focus();
  await userEvent.keyboard('{ArrowDown}');
  expect(onSelect.mock.calls).toEqual([[0]]);
});

test('draws a screenful of a long table, and a sentence for an empty one', () => {
  const long = Array.from({ length: 5000 }, (_, ns) => ({ name: `t${ns}`, ns }));
  const { rerender } = render(<Table rows={long} />);
  expect(names()).toContain('t4991');
  expect(names().length).toBeLessThan(30);
  expect(screen.getByRole('grid').getAttribute('aria-rowcount')).toBe('5001');
  rerender(<Table rows={[]} empty="No thread ran." />);
  expect(screen.getByText('No thread ran.')).toBeDefined();
});

test('CSV keeps names as text and figures as numbers', () => {
  const formulas = ['=1+1', '+1', '-1+1', '@SUM(A1)', ' =1', '\t1'];
  const exported = [...formulas, 'a,"b"\n=c'].map((name) => ({ name, ns: -5 }));
  expect(
    csvParseRows(csvText(exportedRows(tableWith([...exported, rows[1]]), undefined, 0n))),
  ).toEqual([
    ['thread', 'running_ns'],
    ...formulas.map((name) => [`'${name}`, '-5']),
    ['a,"b"\n=c', '-5'],
    ['<b>c</b>', ''],
  ]);
});
