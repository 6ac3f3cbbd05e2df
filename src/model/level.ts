/** Pod Security levels, strictest first. */
export const LEVELS = ['restricted', 'baseline', 'privileged'] as const;
export type Level = (typeof LEVELS)[number];

export const isLevel = (value: unknown): value is Level => LEVELS.includes(value as Level);

export const isLooser = (a: Level, b: Level): boolean => LEVELS.indexOf(a) > LEVELS.indexOf(b);

export const loosest = (levels: readonly Level[]): Level =>
  levels.reduce((a, b) => (isLooser(b, a) ? b : a), 'restricted');

/** The newest Pod Security Standards that Grantmap knows: v1.37. */
export const NEWEST_MINOR = 37;
export const PSS_VERSIONS = Array.from({ length: NEWEST_MINOR + 1 }, (_, age) => `v1.${NEWEST_MINOR - age}`);

export const PSA_PREFIX = 'pod-security.kubernetes.io/';
export const PSA_MODES = ['enforce', 'warn', 'audit'] as const;
export type PsaMode = (typeof PSA_MODES)[number];

export const levelLabel = (mode: PsaMode): string => `${PSA_PREFIX}${mode}`;
export const versionLabel = (mode: PsaMode): string => `${PSA_PREFIX}${mode}-version`;
export const PSA_LABELS = PSA_MODES.flatMap((mode) => [levelLabel(mode), versionLabel(mode)]);
