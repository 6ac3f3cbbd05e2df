import { showsResourcesOf, withoutEntries, withoutSensitiveWildcards } from '../../../advice/narrowRules';
import type { Cluster } from '../../../apiserver/cluster';
import { allows, describeTarget, namesOf } from '../../../apiserver/match';
import type { Permission } from '../../../apiserver/permissions';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import { callersByUser } from '../../../model/audit';
import type { Fix } from '../../../model/changeSet';
import { unique, uniqueBy } from '../../../model/collections';
import { isRole, type Role, type Rule } from '../../../model/objects';
import { describeRef, refKey, refOf } from '../../../model/ref';
import { canonical, userNameOf } from '../../../model/subjects';
import { grantsOfRole } from '../../../plugins/rbac/authorizer';
import { withRules } from '../../../plugins/rbac/edits';
import { exposuresOf, exposuresOfPermission } from '../../../sensitive/exposures';
import { describePeriod } from '../../usage/log';
import { rulesFor, smallerRoleOf } from '../../usage/needs/smallerRole';
import type { Finding } from '../check';
import { meantTarget } from '../checks/ruleNeverMatches';
import { WILDCARD_NOTE } from './grants';

// Fixes that edit one role's rules.

function roleAt(cluster: Cluster, { objects: [target] }: Finding): Role | undefined {
  const found = target && cluster.find(target);
  return found && isRole(found) ? found : undefined;
}

const fixOf = (id: string, title: string, role: Role, rules: () => Rule[], text?: string): Fix => ({
  id,
  title,
  make: () => ({ text, edits: [withRules(role, rules())] }),
});

/** Only where the log shows every holder. */
function usedInPlaceOfWildcards(cluster: Cluster, role: Role): Fix[] {
  const { audit } = cluster.assumptions;
  const holders = uniqueBy(
    grantsOfRole(cluster, role).map(({ subject }) => canonical(subject)),
    refKey,
  );
  if (
    !audit ||
    !holders.length ||
    !holders.every((each) => each.kind !== 'Group' && callersByUser(audit).has(userNameOf(each)))
  )
    return [];
  function rules(): Rule[] {
    const { rules: old = [] } = role;
    const scopes = holders.flatMap((each) => (audit ? smallerRoleOf(cluster, audit, each).scopes : []));
    const used = permissionsOf(scopes.flatMap(({ parts }) => parts.flatMap((part) => part.rules)));
    return old.flatMap((rule) =>
      [rule.verbs, rule.apiGroups, rule.resources].some((words) => words?.includes('*'))
        ? rulesFor(used.filter((each) => allows(rule, each)))
        : [rule],
    );
  }
  const text = `This keeps what the audit log shows in use ${describePeriod(audit)}. Anything that happens less often would be refused.`;
  return [fixOf('used', `Keep only the rights that were used in ${describeRef(refOf(role))}`, role, rules, text)];
}

export function wildcardFixes(cluster: Cluster, finding: Finding): Fix[] {
  const role = roleAt(cluster, finding);
  if (!role?.rules || !exposuresOf(cluster, { rules: role.rules, namespace: role.metadata.namespace }).length)
    return [];
  const spelledOut = () => withoutSensitiveWildcards(cluster, role.rules ?? [], role.metadata.namespace);
  const isSensitive = (rule: Rule) =>
    exposuresOf(cluster, { rules: [rule], namespace: role.metadata.namespace }).length;
  const cannotBeListed = ({ apiGroups = [], ...rule }: Rule) =>
    rule.resources?.includes('*') &&
    apiGroups.some(
      (group) => group !== '*' && !showsResourcesOf(cluster, group) && isSensitive({ ...rule, apiGroups: [group] }),
    );
  const title = `Replace the wildcards in ${describeRef(refOf(role))} with explicit lists`;
  return [
    ...(role.rules.some(cannotBeListed) ? [] : [fixOf('list', title, role, spelledOut, WILDCARD_NOTE)]),
    ...usedInPlaceOfWildcards(cluster, role),
  ];
}

export function watchFixes(cluster: Cluster, finding: Finding): Fix[] {
  const role = roleAt(cluster, finding);
  const lists = (rule: Rule) =>
    permissionsOf([rule]).filter((each) => each.verb === 'list' && describeTarget(each) === finding.key);
  const withWatch = (rule: Rule): Rule[] => {
    const own = lists(rule);
    if (!own.length || rule.verbs?.includes('watch')) return [rule];
    return rule.apiGroups?.length === 1 && rule.resources?.length === 1
      ? [{ ...rule, verbs: [...(rule.verbs ?? []), 'watch'] }]
      : [rule, ...rulesFor(own.map((each) => ({ ...each, verb: 'watch' })))];
  };
  return role
    ? [
        fixOf('watch', `Let ${describeRef(refOf(role))} watch ${finding.key} too`, role, () =>
          (role.rules ?? []).flatMap(withWatch),
        ),
      ]
    : [];
}

const WORD_LISTS = ['verbs', 'apiGroups', 'resources', 'resourceNames', 'nonResourceURLs'] as const;

/** Without `to`, the word goes. A rule whose list would be left empty goes too, since no names mean every name. */
function respelled(rule: Rule, lists: readonly (keyof Rule)[], from: string, to?: string): Rule[] {
  const changed = lists.filter((list) => rule[list]?.includes(from));
  const words = changed.map(
    (list) => [list, unique((rule[list] ?? []).flatMap((each) => (each === from ? (to ?? []) : each)))] as const,
  );
  return words.some(([, left]) => !left.length)
    ? []
    : [changed.length ? { ...rule, ...Object.fromEntries(words) } : rule];
}

interface Mistake {
  without(rule: Rule): Rule[];
  corrected?(rule: Rule): Rule[];
}

function mistakeOf({ rule: { id }, key = '' }: Finding): Mistake {
  const about = key.slice(id.length + 1);
  const ofWord = (lists: readonly (keyof Rule)[], word: string, meant?: string): Mistake => ({
    without: (rule) => respelled(rule, lists, word),
    corrected: meant === undefined ? undefined : (rule) => respelled(rule, lists, word, meant),
  });
  if (id === 'upper-case') return ofWord(WORD_LISTS.slice(0, 3), about, about.toLowerCase());
  if (id === 'version-in-api-group')
    return ofWord(['apiGroups'], about, about.replace(/(^|\/)[^/]*$/, '').replace(/^core$/, ''));
  if (id === 'false-wildcard')
    return about.startsWith('name=')
      ? ofWord(['resourceNames'], about.slice('name='.length))
      : ofWord(
          WORD_LISTS.filter((list) => list !== 'resourceNames'),
          about,
        );
  if (id === 'create-limited-by-name')
    return {
      without: (rule) =>
        namesOf(rule) ? withoutEntries(rule, (_, resource, verb) => verb === 'create' && resource === about) : [rule],
    };
  const isIt = (group = '', spelled = '') => describeTarget({ group, resource: spelled.split('/')[0] }) === about;
  const without = (rule: Rule) => withoutEntries(rule, isIt);
  const corrected = (rule: Rule) => {
    const wrong = permissionsOf([rule]).filter(({ group, resource }) => isIt(group, resource));
    return [...without(rule), ...rulesFor(wrong.map((each) => ({ ...each, ...meantTarget(each.resource ?? '') })))];
  };
  return { without, corrected: id === 'misnamed-resource' ? corrected : undefined };
}

/** Correcting a rule grants what it was meant to. Where that is sensitive, it is for a person to do. */
export function deadRuleFixes(cluster: Cluster, finding: Finding): Fix[] {
  const role = roleAt(cluster, finding);
  if (!role?.rules) return [];
  const [rules, name, { without, corrected }] = [role.rules, describeRef(refOf(role)), mistakeOf(finding)];
  const correct = corrected && rules.flatMap(corrected);
  const isSensitive = (each: Permission) =>
    !covers(rules, each) && exposuresOfPermission(cluster, { ...each, namespace: role.metadata.namespace }).length > 0;
  const what =
    finding.rule.id === 'create-limited-by-name'
      ? 'the create that is limited by name'
      : 'the entry that never matches';
  return [
    ...(correct && !permissionsOf(correct).some(isSensitive)
      ? [fixOf('correct', `Correct the spelling in ${name}`, role, () => correct)]
      : []),
    fixOf('drop', `Remove ${what} from ${name}`, role, () => rules.flatMap(without)),
  ];
}
