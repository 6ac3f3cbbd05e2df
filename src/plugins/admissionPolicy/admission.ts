import type { Cluster } from '../../apiserver/cluster';
import type { AdmissionPlugin } from '../../apiserver/plugins';
import { ADMISSION_KINDS } from '../../model/admissionObjects';
import { deriveIndex } from '../../model/derive';
import { describeGaps, type Gap, isLost } from '../../model/gaps';
import { holdsFields } from '../../model/snapshot';
import { judgementsOfNextPod } from './judge';
import { describeDoubt, describeUnevaluated, quoted, verdictOf } from './verdict';

/** Most clusters have no policy, and so most files hold none. Only what was refused or dropped leaves a doubt. */
export const unreadPolicies = deriveIndex((cluster: Cluster): Gap[] =>
  holdsFields(cluster.snapshot, 'admissionPolicies')
    ? ADMISSION_KINDS.flatMap((kind) => cluster.coverage.check(kind)).filter(isLost)
    : [
        {
          kind: 'ValidatingAdmissionPolicy',
          state: 'missing',
          reason: 'this snapshot did not keep them',
          cause: 'not-in-files',
        },
      ],
);

export const admissionPolicies: AdmissionPlugin = {
  id: 'admissionPolicies',
  title: 'Admission policy',
  admit(cluster, { workload }) {
    if (!workload) return undefined;
    const { refusals, doubts, unevaluated } = verdictOf(judgementsOfNextPod(cluster, workload.ref));
    if (refusals.length) {
      const why = refusals.map((each) => `${each.by.name}, ${quoted(each)}`).join('; ');
      return { allowed: false, why, refusedBy: refusals.map(({ by }) => by) };
    }
    const unread = unreadPolicies(cluster);
    const why = [
      ...doubts.map(describeDoubt),
      ...(unevaluated.length ? [`it ${describeUnevaluated(unevaluated)}`] : []),
      ...(unread.length ? [`not read: ${describeGaps(unread)}`] : []),
    ].join('; ');
    return why ? { allowed: undefined, why } : { allowed: true, why: 'no policy refuses it' };
  },
};
