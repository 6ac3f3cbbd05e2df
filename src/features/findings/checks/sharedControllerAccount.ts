import type { Cluster } from '../../../apiserver/cluster';
import { permissionsGiven } from '../../../apiserver/permissions';
import { principalsOf } from '../../../apiserver/principals';
import type { Workload } from '../../../apiserver/workloads';
import { describeWorkload, workloadsRunningAs } from '../../../apiserver/workloads';
import { present, unique } from '../../../model/collections';
import type { Ref } from '../../../model/ref';
import { refKey } from '../../../model/ref';
import { isAtLeast } from '../../../model/severity';
import { listed } from '../../../model/text';
import { NODE_ARCH_LABEL, NODE_OS_LABEL } from '../../../model/wellKnown';
import { bindingGrants } from '../../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, Finding, FindingRule } from '../check';
import { fact } from '../extent';
import { reachOf } from '../reach';

const RULE: FindingRule = {
  id: 'shared-controller-account',
  title: 'Several workloads share one service account',
  consequence: 'Each workload has the rights of all the others, and it is hard to tell later which one needs what.',
  fix: 'Give each workload an account of its own, with only the rights that it needs.',
};

/** The operating system and architecture that it runs on. */
const nodesOfWorkload = ({ template: { spec } = {} }: Workload) =>
  [spec?.os?.name ?? spec?.nodeSelector?.[NODE_OS_LABEL] ?? 'linux', spec?.nodeSelector?.[NODE_ARCH_LABEL]].join('/');

function findingOn(cluster: Cluster, account: Ref): Finding | undefined {
  const held = bindingGrants.naming(cluster, account);
  // One-off Jobs and bare pods, such as installers and builds, are not controllers.
  const workloads = held.length
    ? workloadsRunningAs(cluster, account).filter(({ ref }) => ref.kind !== 'Job' && ref.kind !== 'Pod')
    : [];
  // One program often ships once for each operating system and architecture.
  if (unique(workloads.map(nodesOfWorkload)).length === workloads.length) return undefined;
  const reach = reachOf(cluster, held);
  return {
    rule: RULE,
    severity: isAtLeast(reach.severity, 'high') ? 'medium' : 'low',
    objects: [account, ...workloads.map(({ ref }) => ref)],
    extent: [
      ...workloads.map(({ ref }) => fact(refKey(ref))),
      ...held.flatMap((each) => permissionsGiven(cluster, each)),
    ],
    evidence: `${listed(workloads.map(describeWorkload))} each get ${reach.text}.`,
    suppressed: held.every(({ source: binding }) => isBuiltIn(binding)) ? 'built-in' : undefined,
  };
}

export const sharedControllerAccount: Check = {
  id: 'shared-controller-account',
  worst: 'medium',
  find: (cluster, _, steps) =>
    steps
      .map(
        principalsOf(cluster).principals.filter(({ subject }) => subject.namespace),
        (each) => findingOn(cluster, each.subject),
      )
      .filter(present),
};
