import type { Requirement } from './objects';

/** The spec of a SubjectAccessReview. */
export interface Review {
  user?: string;
  groups?: string[];
  resourceAttributes?: {
    verb?: string;
    group?: string;
    resource?: string;
    subresource?: string;
    name?: string;
    namespace?: string;
    labelSelector?: { rawSelector?: string; requirements?: Requirement[] };
  };
  nonResourceAttributes?: { verb?: string; path?: string };
}
