import type { Cluster } from '../../apiserver/cluster';
import type { AuditSummary } from '../../model/audit';
import { callersByUser } from '../../model/audit';
import type { Warning } from '../../model/view';
import { CALLER_PARAMS, likelyUsers } from '../access/caller';
import { suggesting } from '../access/nearMisses';

export const AS_PARAM = CALLER_PARAMS.as;

export const callerWarnings = (cluster: Cluster, audit: AuditSummary, as: string | undefined): Warning[] =>
  !as || callersByUser(audit).has(as)
    ? []
    : [
        suggesting(
          `“${as}” does not appear in the log: it made no request, or the audit policy leaves it out.`,
          'as',
          likelyUsers(cluster, as) ?? [],
        ),
      ];
