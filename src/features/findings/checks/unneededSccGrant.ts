import { decide } from '../../../apiserver/chain';
import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { workloadsIn, workloadsRunningAs } from '../../../apiserver/workloads';
import { present } from '../../../model/collections';
import { surely } from '../../../model/gaps';
import type { Ref } from '../../../model/ref';
import { describeRef, refKey, refOf } from '../../../model/ref';
import { canonical, namespaceOfGroup } from '../../../model/subjects';
import { isSystemNamespace } from '../../../model/wellKnown';
import { whySccAdmissionSkips } from '../../../plugins/openshift/admission/skipped';
import { admissionOf, runningSccs } from '../../../plugins/openshift/admission/workloadAdmission';
import type { SccGrant } from '../../../plugins/openshift/grants';
import { allSccGrants, givesOnlySccs, holderOf } from '../../../plugins/openshift/grants';
import { levelIn } from '../../../plugins/openshift/namespaceSccs';
import type { Check, Finding, FindingRule } from '../check';
import { holderFacts } from '../dangerous';

const RULE: FindingRule = {
  id: 'unneeded-scc-grant',
  title: 'SCC grant that no pod needs',
  consequence:
    'Whoever can run a pod as the account gets the SCC, and the label syncer loosens the whole namespace for it.',
  fix: 'Remove the grant, unless pods that do not exist yet will need it.',
};

function isUnused(cluster: Cluster, { scc }: SccGrant, namespace: string, subject: Ref): boolean {
  const isAccount = subject.kind === 'ServiceAccount';
  // An account that creates pods lends them its SCCs.
  const creating = { verb: 'create', group: '', resource: 'pods', namespace };
  if (isAccount && decide(cluster, identityOf(cluster, subject), creating).authorized !== 'no') return false;
  const workloads = isAccount
    ? workloadsRunningAs(cluster, subject)
    : workloadsIn(cluster, namespace).filter(({ finished }) => !finished);
  return workloads.every((workload) => {
    const admission = admissionOf(cluster, workload);
    return (
      admission?.state === 'admitted' && admission.scc !== scc && !runningSccs(workload).includes(scc.metadata.name)
    );
  });
}

function findingOn(cluster: Cluster, grant: SccGrant): Finding | undefined {
  const subject = canonical(grant.subject);
  const namespace = subject.kind === 'Group' ? namespaceOfGroup(subject.name) : subject.namespace;
  if (!namespace || (grant.namespace ?? namespace) !== namespace || !givesOnlySccs(grant)) return undefined;
  const { level } = levelIn(cluster, grant, namespace);
  if (!level || level === 'restricted' || isSystemNamespace(namespace) || whySccAdmissionSkips(cluster, namespace))
    return undefined;
  if (!surely(() => cluster.coverage.showsStored('Pod', namespace) && isUnused(cluster, grant, namespace, subject)))
    return undefined;
  const { name } = grant.scc.metadata;
  return {
    rule: RULE,
    severity: level === 'privileged' ? 'medium' : 'low',
    objects: [refOf(holderOf(grant)), subject],
    key: `${refKey(subject)}>${name}`,
    extent: holderFacts([grant.grant]),
    evidence: `${describeRef(subject)} may use SCC ${name} (${level}), but none of its pods runs under it or would be given it.`,
  };
}

export const unneededSccGrant: Check = {
  id: 'unneeded-scc-grant',
  worst: 'medium',
  find: (cluster, _, steps) => steps.map(allSccGrants(cluster), (each) => findingOn(cluster, each)).filter(present),
};
