import type { ComponentType } from 'react';

export { SearchDialog } from '../components/SearchDialog';
// The first screen asks for these on a click, and finds them fetched.
export { default as MapExport } from '../features/overview/mapExports';
export { FloatingMenu } from '../ui/floating';
export { fontLoaded } from '../ui/picture';

/** By name, the pages of all screens but the Overview, which need not wait for their code. */
export const PAGES: Record<string, ComponentType> = Object.assign(
  {},
  ...Object.values(import.meta.glob<object>(['../features/*/*Page.tsx', '!**/OverviewPage.tsx'], { eager: true })),
);
