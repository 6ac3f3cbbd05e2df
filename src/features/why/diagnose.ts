import type { Cluster } from '../../apiserver/cluster';
import { diagnoseAdmission } from './admission';
import type { Diagnosis, Given } from './diagnosis';
import { diagnoseEscalation } from './escalation';
import { type Refusal, SEED_RESTRICTION_WEBHOOK } from './refusal';
import { diagnoseRequest } from './requests';
import { diagnoseSeedInUse, diagnoseSeedRestriction } from './seeds';
import { diagnoseUnread } from './unread';

/** Tries a refusal again on a cluster. */
export function diagnose(cluster: Cluster, refusal: Refusal, given: Given = { groups: [] }): Diagnosis {
  if (refusal.form === 'request') return diagnoseRequest(cluster, refusal, given);
  if (refusal.form === 'escalation') return diagnoseEscalation(cluster, refusal, given);
  if (refusal.form === 'unread') return diagnoseUnread(refusal);
  if (refusal.form === 'seedInUse') return diagnoseSeedInUse(cluster, refusal);
  if (refusal.form === 'webhook' && refusal.webhook === SEED_RESTRICTION_WEBHOOK && !refusal.isUnreachable)
    return diagnoseSeedRestriction(refusal);
  return diagnoseAdmission(cluster, refusal, given);
}
