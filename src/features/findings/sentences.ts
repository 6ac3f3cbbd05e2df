import { describeRef, isSubject, type Ref } from '../../model/ref';
import { count, listed } from '../../model/text';
import type { Finding } from './check';

// Apart from the checks, so that the first screen loads without them.

interface Names {
  /** The object at fault. */
  it: string;
  /** The users, groups and accounts that the finding is about. */
  who: string;
  finding: Finding;
}

const SENTENCES: Record<string, (names: Names) => string> = {
  'granted-to-everyone': ({ it }) => `${it} gives sensitive rights to everyone`,
  'granted-to-all-accounts': ({ it }) => `${it} gives sensitive rights to every service account in a namespace`,
  'granted-to-default-account': ({ who }) => `${who} has sensitive rights, and pods use it by default`,
  'admin-account': ({ who }) => `${who} has admin rights across the cluster`,
  'impersonates-masters': ({ who }) => `${who} can impersonate system:masters`,
  'anonymous-access': ({ it }) => `${it} gives access without a login`,
  'admin-path': ({ who }) => `${who} can become cluster-admin`,
  'scc-admission-off': ({ it }) => `SCC admission is turned off in ${it}`,
  'seed-authorizer-off': () => 'The seed authorizer is off',
  'seed-restriction-off': () => 'The SeedRestriction webhook is off',
  'syncer-blind-spot': ({ it }) => `Pod Security in ${it} rejects pods that its SCCs allow`,
  'refused-workload': ({ it }) => `No SCC admits the pods of ${it}`,
  'refused-by-policy': ({ it }) => `An admission policy refuses the pods of ${it}`,
  'capturing-scc': ({ it }) => `${it} is applied to pods that do not need it`,
  'unneeded-scc-grant': ({ who }) => `${who} can use an SCC that its pods do not need`,
  'missing-account': ({ who }) => `${who} is granted rights, but was not found`,
  'account-without-role': ({ it }) => `${it} runs a controller, but has no role`,
  'missing-role': ({ it }) => `${it} refers to a role that was not found`,
  'subject-matches-nobody': ({ it }) => `${it} has a subject that matches nobody`,
  'wildcard-rule': ({ it }) => `${it} grants rights by wildcard`,
  'clobberable-name': ({ it }) => `${it} could overwrite a user’s object of the same name`,
  'seed-label-drift': ({ it }) => `The Seed labels of ${it} are out of date`,
  'shared-controller-account': ({ it, finding }) => `${count(finding.objects.length - 1, 'workload')} share ${it}`,
  'upper-case': ({ it }) => `${it} has a rule that never matches, because of upper case`,
  'false-wildcard': ({ it }) => `${it} uses * where it is not a wildcard`,
  'cluster-scoped-in-role': ({ it }) => `${it} names a resource that only a ClusterRole can grant`,
  'api-not-served': ({ it }) => `${it} has a rule for an API that the cluster does not serve`,
  'misnamed-resource': ({ it }) => `${it} has a rule with the wrong resource name or API group`,
  'version-in-api-group': ({ it }) => `${it} has a version in an API group, so the rule never matches`,
  'create-limited-by-name': ({ it }) => `${it} limits create by name, which refuses an ordinary create`,
  'list-without-watch': ({ it }) => `${it} allows list but not watch`,
  'deprecated-role': ({ it }) => `${it} is deprecated`,
  'redundant-binding': ({ it }) => `${it} repeats what other bindings grant`,
  'unused-role': ({ it }) => `${it} is not used`,
  'change/new-admin': ({ it }) => `${it} is now cluster-admin`,
  'change/new-path': ({ it }) => `${it} has a new way to become cluster-admin`,
  'change/sensitive-permission': ({ it }) => `${it} has gained sensitive permissions`,
  'change/loosened-label': ({ it }) => `Pod Security is now looser in ${it}`,
  'change/pod-security-exemption': ({ it }) => `${it} is now exempt from Pod Security`,
  'change/loosened-scc': ({ it }) => `${it} now allows more`,
  'change/new-group-member': ({ it }) => `Someone has joined ${it}`,
  'change/privileged-workload': ({ it }) => `${it} has new privileged settings`,
  'change/admin-workload': ({ it }) => `${it} now runs as an account that can take over the cluster`,
  'change/refused-workload': ({ it }) => `${it} can no longer create pods`,
  'change/seed-deletion': ({ it }) => `${it} can now delete Seeds`,
  'change/refused-request': ({ it }) => `${it} loses rights that it uses`,
  'change/weakened-admission': ({ it }) => `${it} no longer checks all that it did`,
  'change/policy': ({ it }) => `${it} is no longer covered by one of your rules`,
};

const named = (subjects: Ref[]) => listed(subjects.map(describeRef), subjects.length > 2 ? 1 : 2);

/** One finding in a sentence that names what it is about. */
export function sentenceOf(finding: Finding): string {
  const { rule, objects } = finding;
  const it = named(objects.slice(0, 1));
  const own = rule.id.match(/^policy\/(.*)/s)?.[1];
  if (own !== undefined) return `${it} breaks your rule ${own}`;
  return SENTENCES[rule.id]?.({ it, who: named(objects.filter(isSubject)), finding }) ?? `${rule.title}: ${it}`;
}
