import type { Cluster } from '../cluster';
import type { Request } from '../rbac/match';
import { isUseOfScc, listedSccGrants } from '../scc/grants';
import type { Access } from './authorizer';

const why = 'The SCC’s own list names it. Admission honours that, though an access review says no.';

export const sccListAccess = (cluster: Cluster, requests: Request[]): Access[] =>
  requests.filter(isUseOfScc).flatMap((request) =>
    listedSccGrants(cluster)
      .filter(({ scc }) => !request.name || scc.metadata.name === request.name)
      .map(({ scc, subject }): Access => ({ subject, by: 'scc', scc: scc.metadata.name, requests: [request], why })),
  );
