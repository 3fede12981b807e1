import { render, screen, waitFor } from '@testing-library/react';
import { expect, test } from 'vitest';
import { keepFocus } from '../../../src/ui/kit/keep-focus';

const page = (control) => (
  <div ref={keepFocus}>
    <section aria-label="Stalls">{control}</section>
    <button>Next</button>
  </div>
);

test.each([
  ['removed', null],
  [
    'disabled',
    <button key="remove" disabled>
      Remove
    </button>,
  ],
])('focus goes to the container of a control that is %s', async (_, after) => {
  const { rerender } = render(page(<button key="remove">Remove</button>));
  screen.getByText('Remove').focus();
  rerender(page(after));
  await waitFor(() => expect(document.activeElement).toBe(screen.getByRole('region')));
});

test('focus that has moved on is left alone', async () => {
  const { rerender } = render(page(<button>Remove</button>));
  screen.getByText('Remove').focus();
  rerender(page(null));
  screen.getByText('Next').focus();
  await new Promise((done) => setTimeout(done));
  expect(document.activeElement).toBe(screen.getByText('Next'));
});
