import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './kit/theme.css';
import { connectAddress } from './shell/address';
import { App } from './shell/App';

// A link is followed first, so that its view is the first thing drawn.
void connectAddress().then(() =>
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
