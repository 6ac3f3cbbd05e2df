/** How many of a cluster's namespaces a first result is about. */
export interface Excerpt {
  namespaces: number;
  of: number;
}

/**
 * The questions that list what a cluster has, so that an answer about some namespaces is the start of the whole. Advice
 * is not among them: what it promises to close may stay open through any other namespace.
 */
export const WITH_FIRST_RESULT = [
  'risks',
  'holders',
  'findings',
  'findingGroup',
  'pathsGraph',
  'whoCan',
  'review',
  'subjects',
  'roles',
] as const;

/** An excerpt's lists lack most namespaces, and it is compared with nothing. */
const NEEDING_THE_WHOLE = ['namespace', 'namespaces', 'selector', 'new', 'changed'];

export const hasFirstResult = (question: string, params: Record<string, unknown>): boolean =>
  !NEEDING_THE_WHOLE.some((name) => params[name]) && WITH_FIRST_RESULT.some((each) => each === question);
