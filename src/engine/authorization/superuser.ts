import { group } from '../../model/subjects';
import { MASTERS } from '../../model/wellKnown';
import type { Authorizer } from './authorizer';

const why = `Members of ${MASTERS} skip authorization.`;

export const superuser: Authorizer = {
  id: 'superuser',
  authorize: (_, { groups }) =>
    groups.includes(MASTERS) ? { allowed: true, ruling: { allowed: true, why } } : undefined,
  accessTo: (_, requests) => [{ subject: group(MASTERS), by: 'superuser', requests, why }],
};
