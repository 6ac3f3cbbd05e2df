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

/** A question about some namespaces is quick, or would find them missing from the excerpt's lists. */
export const hasFirstResult = (
  question: string,
  { namespace, namespaces, selector }: Record<string, unknown>,
): boolean => !(namespace || namespaces || selector) && WITH_FIRST_RESULT.some((each) => each === question);
