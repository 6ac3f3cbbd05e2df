import { destinationOf } from '../../../answers/destination';
import { rate, riskiestFirst } from '../../../answers/risk';
import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantsNaming } from '../../../apiserver/grantLookups';
import { hasListedMembers } from '../../../apiserver/identity';
import { matchesAnyName } from '../../../apiserver/match';
import { covers } from '../../../apiserver/permissions';
import { principalsOf } from '../../../apiserver/principals';
import { contextLines, kubectlFor } from '../../../formats/shell';
import { present, unique } from '../../../model/collections';
import { fullName, type Ref, ref } from '../../../model/ref';
import { count, listed } from '../../../model/text';
import { GARDENER_GROUP } from '../../../model/wellKnown';
import { cloudAccesses } from '../../../plugins/cloud/access';
import { cloudOf } from '../../../plugins/cloud/distribution';
import { displayNameOf } from '../../../plugins/cloud/grants';
import { isDefaultSubject } from '../../../plugins/rbac/builtIn';
import type { Leaver } from '../../../whatIf/leaving/leaver';
import type { StepByHand } from '../../../whatIf/leaving/steps';
import type { ExposedAccount } from './tokens';

// The steps for what the cluster does not show: the login itself, unseen groups, and credentials that were taken along.

const PROVIDERS = { EKS: 'in AWS', GKE: 'at Google', AKS: 'in Microsoft Entra ID' };

/** `grants` are those that come with any login. */
export function loginStep(cluster: Cluster, { subject, ownNames }: Leaver, grants: Grant[]): StepByHand {
  const cloud = cloudOf(cluster) ?? cloudAccesses(cluster)[0]?.cloud;
  const isCloudAdmin = cloudAccesses(cluster).some(({ notes }) =>
    notes.some(({ about, names }) => about === 'controlPlane' && ownNames.some(({ name }) => names.includes(name))),
  );
  const sentences = [
    `Disable the account of ${subject.name} ${cloud ? PROVIDERS[cloud] : 'at the identity provider'}, and end its sessions.`,
    'Until then they can log in, and a token that was issued before works until it expires.',
    isCloudAdmin &&
      'They can also change the cluster or get its credentials through the cloud’s own API, so remove that role too.',
    cloud === 'EKS' && 'If they created the cluster, they may be an admin of it that no file shows.',
    cluster.assumptions.members?.mapsAccounts &&
      'Through mapAccounts, aws-auth lets in every IAM identity of some accounts.',
  ];
  return {
    about: 'login',
    title: 'Disable their login',
    text: sentences.filter(present).join(' '),
    objects: [subject],
    grants,
  };
}

/** These objects are never read, so there is no copy from which a script could restore them. */
export function openShiftSteps(cluster: Cluster, { subject }: Leaver): StepByHand[] {
  if (!cluster.isOpenShift) return [];
  const destination = destinationOf(cluster);
  const kubectl = kubectlFor(destination);
  const stored = `users.user.openshift.io/${subject.name}`;
  const identities = kubectl(
    'get',
    stored,
    '--ignore-not-found',
    '--output=jsonpath={range .identities[*]}{@}{"\\n"}{end}',
  );
  const lines = [
    ...contextLines(destination),
    kubectl(
      'delete',
      'oauthaccesstokens.oauth.openshift.io',
      `--field-selector=userName=${subject.name.replace(/[\\,=]/g, '\\$&')}`,
    ),
    `${identities} |`,
    `  while read -r name; do ${kubectl('delete', '--ignore-not-found', 'identities.user.openshift.io')} -- "$name"; done`,
    kubectl('delete', stored, '--ignore-not-found'),
  ];
  return [
    {
      about: 'openshift-user',
      title: 'Delete their OAuth tokens, Identities and User',
      text: `Delete the OAuth tokens, Identities and User of ${subject.name}. OpenShift’s own tokens keep working when the identity provider disables an account. Disable it first all the same, or their next login makes new ones. There is no undo.`,
      objects: [subject],
      // No OpenShift user has such a name, and a line break would not survive being printed.
      command: /[/%\p{C}]/u.test(subject.name) ? undefined : lines.join('\n'),
      grants: [],
    },
  ];
}

/** Groups with access here that someone may be in without anything showing it, riskiest first. */
export function unknownGroups(cluster: Cluster, { identity }: Leaver): Ref[] {
  // IAM's own rules say who is in these: a mail domain, or one principal.
  const ofIam = cloudAccesses(cluster).flatMap(({ aliases, logins }) => [
    ...aliases.flatMap((each) => (each.subject.kind === 'Group' ? each.subject.name : [])),
    ...logins.map(({ credential }) => credential),
  ]);
  const isUnknown = ({ name }: Ref) =>
    !identity.groups.includes(name) &&
    !/^(system:|gardener\.cloud:system:)/.test(name) &&
    !ofIam.includes(name) &&
    !cluster.get('Group', name) &&
    !hasListedMembers(cluster, name);
  const rated = [...principalsOf(cluster).groups.values()]
    .map((each) => each.subject)
    .filter((each) => isUnknown(each) && !isDefaultSubject(each))
    .map((each) => ({ group: each, ...rate(cluster, grantsNaming(cluster, each)) }));
  return riskiestFirst(rated, () => 0).map((each) => each.group);
}

export const groupNames = (cluster: Cluster, groups: Ref[], most: number): string =>
  listed(
    groups.map((each) => displayNameOf(cluster, each) ?? each.name),
    most,
    'or',
  );

export function unknownGroupSteps(cluster: Cluster, leaver: Leaver): StepByHand[] {
  const [{ subject }, { members }, groups] = [leaver, cluster.assumptions, unknownGroups(cluster, leaver)];
  if (!groups.length) return [];
  const names = groupNames(cluster, groups, 8);
  return [
    {
      about: 'unknown-groups',
      title: `Check ${count(groups.length, 'group')} whose members are unknown`,
      text: `Check at the identity provider whether ${subject.name} is in ${names}, and if so take them out. ${groups.length > 1 ? 'These groups have' : 'That group has'} access here, and ${members ? 'the members file does' : 'the cluster does'} not say who is in ${groups.length > 1 ? 'them' : 'it'}.`,
      objects: groups,
      grants: [],
    },
  ];
}

export function certificateStep(cluster: Cluster, { subject }: Leaver, held: Grant[]): StepByHand {
  const request = { verb: 'create', group: GARDENER_GROUP, resource: 'shoots', subresource: 'adminkubeconfig' };
  const ofShoots = cluster.isGarden && held.some(({ rules }) => covers(rules, request));
  return {
    about: 'certificate',
    title: 'Check for client certificates',
    text: `Check whether ${subject.name} has a client certificate or a copy of an admin kubeconfig. Kubernetes cannot revoke a certificate: with the groups written in it, it works until it expires or you replace the certificate authority.${ofShoots ? ' They could also request admin kubeconfigs for Shoots, which work until they expire.' : ''}`,
    objects: [subject],
    grants: [],
  };
}

export function tokenSteps({ subject }: Leaver, accounts: ExposedAccount[]): StepByHand[] {
  if (!accounts.length) return [];
  const named = accounts.filter(({ reach }) => reach !== 'admin').map(({ account }) => fullName(account));
  const whose = [
    named.length > 0 && `of ${listed(named, 8)}`,
    named.length < accounts.length &&
      (named.length ? 'as cluster-admin of any other service account' : 'of any service account, as cluster-admin'),
  ];
  return [
    {
      about: 'tokens',
      title: `Decide whether to replace the tokens of ${count(accounts.length, 'service account')}`,
      text: `${subject.name} could have taken a token ${whose.filter(present).join(', and ')}. Such a token outlives their access. To end all of an account’s tokens, delete and recreate the account, then restart its pods and renew the copies that other systems hold.`,
      objects: accounts.map(({ account }) => account),
      grants: [],
    },
  ];
}

export function secretSteps({ subject }: Leaver, held: Grant[]): StepByHand[] {
  const reads = ['get', 'list', 'watch'].map((verb) => ({ verb, group: '', resource: 'secrets' }));
  const reading = held.filter(({ rules }) => rules.some((rule) => reads.some((each) => matchesAnyName(rule, each))));
  const places = unique(reading.map(({ namespace }) => namespace));
  if (!places.length) return [];
  const names = places.includes(undefined) ? [] : places.filter(present).sort();
  return [
    {
      about: 'secrets',
      title: 'Decide whether to rotate Secrets',
      text: `${subject.name} could read Secrets in ${listed(names, 8) || 'every namespace'}. Rotate the passwords and keys in them that work from outside the cluster.`,
      objects: names.map((name) => ref('Namespace', name)),
      grants: [],
    },
  ];
}
