import { describePatch } from '../../../advice/workloadEdits';
import type { Cluster } from '../../../apiserver/cluster';
import type { Workload } from '../../../apiserver/workloads';
import { lacksAccount } from '../../../apiserver/workloads';
import type { Fix } from '../../../model/changeSet';
import { firstOf, present, unique } from '../../../model/collections';
import type { Level } from '../../../model/level';
import type { Scc } from '../../../model/objects';
import { accountNameOf } from '../../../model/pod';
import { describeRef } from '../../../model/ref';
import { refusalOfScc } from '../../../model/sccValidation';
import { account } from '../../../model/subjects';
import type { PodRequest } from '../../../plugins/openshift/admission/admit';
import { fittingSccs, pickScc, requiredSccOf, usableSccs } from '../../../plugins/openshift/admission/admit';
import { pointsOf } from '../../../plugins/openshift/admission/order';
import { admissionOf } from '../../../plugins/openshift/admission/workloadAdmission';
import { sccLevel } from '../../../plugins/openshift/level';
import { policyIn } from '../../../plugins/podSecurity/policy';
import { patchToFit, pinTo, strictestFirst, withGrant, withPatch } from './fitting';
import { minimalScc } from './minimalScc';
import type { SccStep } from './steps';
import { changesOf } from './steps';

/** One way to get a refused workload admitted. */
interface WayOut {
  type: 'patch' | 'existing' | 'custom';
  changes: SccStep[];
  /** What its next pod then gets. */
  scc: Scc;
}

/** Least privilege first. Each is put through admission before it is offered. */
function waysOut(cluster: Cluster, workload: Workload, request: PodRequest, minor: number): WayOut[] {
  const { namespace = '', name } = workload.ref;
  const subject = account(namespace, accountNameOf(request.template));
  function way(type: WayOut['type'], after: PodRequest, changes: SccStep[]): WayOut | undefined {
    const { admitted } = pickScc(after);
    return admitted && { type, changes, scc: admitted };
  }
  function granting(type: WayOut['type'], scc: Scc): WayOut | undefined {
    const patch = pinTo(scc);
    const changes: (SccStep | false)[] = [
      type === 'custom' && { type: 'create', scc },
      !usableSccs(request).includes(scc) && { type: 'grant', scc, account: subject },
      requiredSccOf(request.template) === scc.metadata.name
        ? { type: 'restart', workload }
        : { type: 'patch', workload, patch },
    ];
    return way(type, withPatch(withGrant(request, scc, subject), patch), changes.filter(present));
  }
  const { level: enforced = 'privileged' } = policyIn(cluster, namespace).enforce;
  const patching = firstOf(unique<Level>([enforced, 'privileged']), (level) =>
    firstOf(strictestFirst(usableSccs(request)), (scc) => {
      const patch = patchToFit(request, scc, level, minor);
      return patch && way('patch', withPatch(request, patch), [{ type: 'patch', workload, patch }]);
    }),
  );
  const existing = firstOf(strictestFirst(fittingSccs(request)), (scc) => granting('existing', scc));
  const minimal = minimalScc(request, `${namespace}-${name}`);
  const isNeeded =
    !existing || (sccLevel(existing.scc).level !== 'restricted' && pointsOf(minimal) < pointsOf(existing.scc));
  const custom = isNeeded && !refusalOfScc(minimal) ? granting('custom', minimal) : undefined;
  return [patching, custom, existing].filter(present);
}

const CAUTION = 'Test that the application still works with these settings.';

function wordsOf({ type, scc, changes }: WayOut): { title: string; text: string } {
  const { name } = scc.metadata;
  if (type === 'existing')
    return {
      title: `Grant SCC ${name}`,
      text: 'It is the strictest existing SCC that fits the pod as it is. The required-scc annotation keeps the pod on it.',
    };
  if (type === 'custom')
    return {
      title: 'Create a minimal SCC',
      text: `It is restricted-v2, plus only what this pod asks for. ${CAUTION}`,
    };
  const patches = changes.flatMap((step) => (step.type === 'patch' ? describePatch(step.patch) : []));
  return { title: 'Patch the workload', text: `It gets no new rights: ${patches.join('; ')}. ${CAUTION}` };
}

/** The ways to get a workload's next pod through SCC admission, least privilege first. */
export function admissionFixes(cluster: Cluster, workload: Workload): Fix[] {
  const admission = admissionOf(cluster, workload);
  const { namespace = '' } = workload.ref;
  if (!admission?.request) return [];
  const lacking = account(namespace, accountNameOf(admission.request.template));
  const first: SccStep[] = lacksAccount(cluster, workload) ? [{ type: 'account', account: lacking }] : [];
  if (admission.state === 'admitted') {
    const make = () => changesOf(cluster, [...first, { type: 'restart', workload }]);
    return first.length ? [{ id: 'account', title: `Create ${describeRef(lacking)}`, make }] : [];
  }
  return waysOut(cluster, workload, admission.request, policyIn(cluster, namespace).minor).map((way) => {
    const { title, text } = wordsOf(way);
    return { id: way.type, title, make: () => ({ text, ...changesOf(cluster, [...first, ...way.changes]) }) };
  });
}
