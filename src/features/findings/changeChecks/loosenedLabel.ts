import type { Cluster } from '../../../apiserver/cluster';
import { shows } from '../../../apiserver/comparable';
import { namespaceNames } from '../../../apiserver/namespaces';
import { isLooser, levelLabel, PSA_MODES } from '../../../model/level';
import type { Exemptions } from '../../../model/podSecurityConfig';
import { ref } from '../../../model/ref';
import { canonical, user } from '../../../model/subjects';
import { policyIn, policyOf, servedMinor } from '../../../plugins/podSecurity/policy';
import { serverDefaults } from '../../../plugins/podSecurity/serverDefaults';
import type { ChangeCheck, Finding, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'change/loosened-label',
  title: 'Loosened Pod Security label',
  consequence: 'The namespace now admits pods that it used to reject or warn about.',
  fix: 'Keep the label, and move the workload that needs more to a namespace of its own.',
};

function* loosened(before: Cluster, after: Cluster): Iterable<Finding> {
  for (const name of namespaceNames(after)) {
    if (!after.get('Namespace', name)) {
      const {
        enforce: { level = 'privileged' },
        source,
      } = policyIn(before, name);
      const evidence = `Its Namespace object, which enforced ${level}, is gone, while other objects stay in it.`;
      if (source === 'label' && level !== 'privileged' && shows(after, before, 'Namespace', name))
        yield { rule: RULE, severity: 'high', objects: [ref('Namespace', name)], evidence, facts: [] };
      continue;
    }
    const existed = before.get('Namespace', name);
    const [old, now] = [
      existed ? policyIn(before, name) : policyOf({}, serverDefaults(before).defaults),
      policyIn(after, name),
    ];
    if (!existed && now.source === 'exempt') continue;
    for (const mode of PSA_MODES) {
      // Without a label of its own, warn follows enforce.
      if (mode !== 'enforce' && !existed?.metadata.labels?.[levelLabel(mode)]) continue;
      const [from, to] = [old[mode], now[mode]];
      // A default that is not known may be restricted, or privileged.
      const isUnsure =
        !from.level &&
        mode === 'enforce' &&
        (to.level === 'privileged' || (to.level === 'baseline' && Boolean(existed)));
      const isLoosened = isUnsure || Boolean(from.level && isLooser(to.level ?? 'privileged', from.level));
      const isOlder =
        from.level && from.level !== 'privileged' && servedMinor(after, to.pinned) < servedMinor(after, from.pinned);
      if (!isLoosened && !isOlder) continue;
      const change = isLoosened
        ? `${from.level ?? 'the server’s default, which is not known,'} to ${now.source === 'exempt' ? 'exempt' : (to.level ?? 'no label')}`
        : `a newer version to v1.${to.pinned}`;
      yield {
        rule: RULE,
        severity:
          mode !== 'enforce'
            ? 'low'
            : isLoosened && existed && !(isUnsure && to.level === 'baseline')
              ? 'high'
              : 'medium',
        objects: [ref('Namespace', name)],
        evidence: `${levelLabel(mode)} goes from ${change}.`,
        facts: [`${mode} ${to.level} ${to.pinned}`],
      };
    }
  }
}

const EXEMPTED: FindingRule = {
  id: 'change/pod-security-exemption',
  title: 'New exemption from Pod Security',
  consequence: 'Its pods are admitted at any level, in every namespace.',
  fix: 'Remove the exemption, and loosen the label of the one namespace that needs it.',
};

function exempted(before: Cluster, after: Cluster): Finding[] {
  const [old, now] = [serverDefaults(before).exemptions, serverDefaults(after).exemptions];
  const fresh = (list: keyof Exemptions) => now[list].filter((name) => !old[list].includes(name));
  return [
    ...fresh('usernames').map((name) => canonical(user(name))),
    ...fresh('runtimeClasses').map((name) => ref('RuntimeClass', name)),
  ].map((object) => ({
    rule: EXEMPTED,
    severity: 'high',
    objects: [object],
    evidence: 'The admission configuration now exempts it.',
  }));
}

export const loosenedLabel: ChangeCheck = {
  id: 'loosened-label',
  worst: 'high',
  compare: (before, after) => [...loosened(before, after), ...exempted(before, after)],
};
