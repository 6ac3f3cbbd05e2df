import { NODE_PREFIX, NODES } from '../../model/wellKnown';
import type { Authorizer } from './authorizer';

const ruling = { allowed: false, why: 'The Node authorizer may allow it, and is not modelled.' };

export const node: Authorizer = {
  id: 'node',
  authorize: (_, { user, groups }) =>
    groups.includes(NODES) && user?.startsWith(NODE_PREFIX) ? { allowed: undefined, ruling } : undefined,
  accessTo: () => [],
};
