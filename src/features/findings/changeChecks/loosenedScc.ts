import type { Cluster } from '../../../apiserver/cluster';
import { EVERYTHING } from '../../../apiserver/match';
import { covers } from '../../../apiserver/permissions';
import { uniqueBy } from '../../../model/collections';
import { consult, mayHoldMore } from '../../../model/gaps';
import { isLooser } from '../../../model/level';
import type { Scc } from '../../../model/objects';
import { describeRef, refKey, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { defaultSccLevel } from '../../../plugins/openshift/defaultSccs';
import { allSccGrants } from '../../../plugins/openshift/grants';
import { sccLevel } from '../../../plugins/openshift/level';
import { looserFields } from '../../../plugins/openshift/looserFields';
import type { ChangeCheck, Finding, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'change/loosened-scc',
  title: 'Loosened SCC',
  consequence: 'Everyone who may use it can now run pods that it refused before.',
  fix: 'Keep the SCC as it was, and give the workload that needs more an SCC of its own.',
};

/** How an SCC is looser than before. Manifests that bring a default SCC replace the one that OpenShift ships. */
function loosening(before: Cluster, scc: Scc): { facts: string[]; words: string[] } {
  const { name } = scc.metadata;
  const earlier = before.get('SecurityContextConstraints', name);
  if (earlier) {
    const fields = looserFields(earlier, scc);
    return {
      facts: fields.map(({ field, to }) => `${field} ${to}`),
      words: fields.map(({ field, from, to }) => `${field} goes from ${from} to ${to}`),
    };
  }
  const [shipped, { level = 'privileged' }] = [defaultSccLevel(name), sccLevel(scc)];
  return shipped && isLooser(level, shipped)
    ? { facts: [level], words: [`it is ${level}, while OpenShift ships it as ${shipped}`] }
    : { facts: [], words: [] };
}

function* loosened(before: Cluster, after: Cluster): Iterable<Finding> {
  for (const scc of after.hasSccs ? after.all('SecurityContextConstraints') : []) {
    const { facts, words } = loosening(before, scc);
    if (!facts.length) continue;
    const { value: grants, gaps } = consult(() => allSccGrants(after).filter((each) => each.scc === scc));
    // Those who may do everything could have loosened it themselves.
    const users = uniqueBy(
      grants.flatMap(({ grant }) => (covers(grant.rules, EVERYTHING) ? [] : canonical(grant.subject))),
      refKey,
    );
    const mayBeUsed = mayHoldMore(gaps) || after.snapshot.source.type === 'manifests';
    const use = users.length
      ? `${listed(users.map(describeRef))} may use it.`
      : mayBeUsed
        ? 'It is not known who may use it.'
        : 'Only admins may use it.';
    yield {
      rule: RULE,
      severity: users.length || mayBeUsed ? 'high' : 'low',
      objects: [refOf(scc), ...users.slice(0, 3)],
      evidence: `${listed(words, 4).replace(/^it/, 'It')}. ${use}`,
      facts,
    };
  }
}

export const loosenedScc: ChangeCheck = { id: 'loosened-scc', worst: 'high', compare: loosened };
