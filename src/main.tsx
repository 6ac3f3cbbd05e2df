import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { HashRouter } from 'react-router';
import { App } from './app/App';
import { queryClient } from './state/queryClient';
import { start } from './state/start';
import './ui/styles/base.css';
import './ui/styles/controls.css';
import './ui/styles/content.css';
import './ui/styles/graph.css';
import './ui/styles/shell.css';
import './ui/styles/rail.css';
import './ui/styles/overview.css';
import './ui/styles/fix.css';
import './ui/styles/garden.css';
import './ui/styles/review.css';
import './ui/styles/access.css';
import './ui/styles/findings.css';
import './ui/styles/clusters.css';

void start();

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <HashRouter useTransitions={false}>
      <App />
    </HashRouter>
  </QueryClientProvider>,
);
