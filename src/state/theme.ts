import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const THEMES = ['system', 'light', 'dark'] as const;

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

interface State {
  choice: (typeof THEMES)[number];
  systemIsDark: boolean;
}

export const useTheme = create<State>()(
  persist((): State => ({ choice: 'system', systemIsDark: prefersDark.matches }), {
    name: 'grantmap.theme',
    version: 1,
    partialize: ({ choice }) => ({ choice }),
  }),
);

prefersDark.addEventListener('change', ({ matches }) => useTheme.setState({ systemIsDark: matches }));

export const useIsDark = (): boolean =>
  useTheme(({ choice, systemIsDark }) => (choice === 'system' ? systemIsDark : choice === 'dark'));
