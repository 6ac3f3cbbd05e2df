import type { Cluster } from '../../../apiserver/cluster';
import { firstOf, sortBy } from '../../../model/collections';
import { consult, mayHoldMore } from '../../../model/gaps';
import { type Ref, ref } from '../../../model/ref';
import { SCC_GROUP } from '../../../model/wellKnown';
import { sccLevel } from '../../../plugins/openshift/level';
import { SENSITIVE } from '../../../sensitive/direct';
import type { GrantSet } from './grantSet';
import { gainedGrant, type SelfGrant, type Step } from './step';

export const EDIT_SCC = 'edit-scc';

/** Whoever may write any one SCC can make it privileged, and list themselves in it. */
export function editScc(cluster: Cluster, grants: GrantSet): Step | undefined {
  if (!cluster.hasSccs) return undefined;
  const step = (name: string, how: string, needs: Step['needs']): Step => ({
    technique: EDIT_SCC,
    label: 'write an SCC',
    how,
    target: ref('SecurityContextConstraints', name),
    needs,
  });
  const any = grants.has(SENSITIVE.changeSccs, undefined, true);
  const created = grants.creates(SENSITIVE.createSccs, { clusterWide: true });
  if (!any && !created) return undefined;
  const { value: sccs, gaps } = consult(() => (any ? cluster.all('SecurityContextConstraints') : []));
  const plainestFirst = sortBy(sccs, ({ metadata: { name } }) => (name === 'privileged' ? '' : name));
  const changed = firstOf(plainestFirst, (scc) => {
    const grant = grants.has(SENSITIVE.changeSccs, scc.metadata.name, true);
    const loosen = sccLevel(scc).level === 'privileged' ? '' : 'loosen it and ';
    return grant && step(scc.metadata.name, `${loosen}add itself to its users`, [grant]);
  });
  if (changed) return changed;
  if (created) return step(created.name ?? '(a new one)', 'create it privileged, with itself as a user', created.needs);
  return any && mayHoldMore(gaps)
    ? step(any.names?.[0] ?? '(one that was not read)', 'loosen it and add itself to its users', [any])
    : undefined;
}

export function sccSelfGrants(cluster: Cluster, grants: GrantSet, subject: Ref): SelfGrant[] {
  const step = editScc(cluster, grants);
  if (!step) return [];
  const use = { verbs: ['use'], apiGroups: [SCC_GROUP], resources: ['securitycontextconstraints'] };
  const rules = [
    { ...use, resourceNames: grants.has(SENSITIVE.changeSccs, '', true) ? undefined : [step.target.name] },
  ];
  return [{ step, gained: gainedGrant(subject, undefined, rules) }];
}
