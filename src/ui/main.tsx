import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './kit/theme.css';
import { connectAddress } from './app/address';
import { App } from './app/App';
import { followTraceLinks } from './trace/opening/follow-link';
import { MainSession } from './trace/opening/MainSession';
import { openEmbeddedExcerpt } from './trace/opening/open-embedded';

followTraceLinks();
// A link is followed first, so that its view is the first thing drawn.
void connectAddress().then(() => {
  openEmbeddedExcerpt();
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <MainSession>
        <App />
      </MainSession>
    </StrictMode>,
  );
});
