import { grantCards, grantSteps, refCard, subjectCard, textCard } from '../../answers/cards';
import { type Chain, chainGraphAndTable } from '../../answers/chainGraph';
import { captionOf, notInSnapshot, requireNamespace } from '../../answers/context';
import { builtInGroup } from '../../answers/grants';
import { expanded, objectRef } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { describeRules, EVERYTHING } from '../../apiserver/match';
import { covers } from '../../apiserver/permissions';
import { withMembers } from '../../apiserver/principals';
import { groupBy, present, sortBy } from '../../model/collections';
import { derive } from '../../model/derive';
import type { Card, GraphColumn } from '../../model/graph';
import { LEVELS } from '../../model/level';
import { describeRef, type Ref, refKey, refOf } from '../../model/ref';
import { canonical, isEveryone, namespaceOfGroup } from '../../model/subjects';
import { count } from '../../model/text';
import { levelTone, linkTo } from '../../model/view';
import { allSccGrants, bindingBehind, isSeenBySyncer, type SccGrant } from '../../plugins/openshift/grants';
import { describeSccLevel } from '../../plugins/openshift/level';
import { accountSccGrants, levelIn, namespaceSccs } from '../../plugins/openshift/namespaceSccs';

const COLUMNS: GraphColumn[] = [
  { title: 'Service account', heading: 'Service account, user or group', noun: 'subject' },
  { title: 'Group', noun: 'group' },
  { title: 'Binding', noun: 'binding', isMergeable: true, staysInSight: true, without: 'listed in the SCC' },
  { title: 'Role', noun: 'role' },
  { title: 'SCC', noun: 'SCC' },
  { title: 'Level', heading: 'Pod Security level', noun: 'level' },
];

interface Item {
  grant: SccGrant;
  /** The account that a group's grant is shown for; none shows them all as one card. */
  account?: Ref;
  namespace?: string;
  /** Set where one wildcard rule gives every SCC, and this grant of the loosest stands for all. */
  isEvery?: boolean;
}

const levelOf = (cluster: Cluster, { grant, namespace }: Item) => levelIn(cluster, grant, namespace);
const loosestFirst = (cluster: Cluster, items: Item[]) =>
  sortBy(
    items,
    (item) =>
      -2 * LEVELS.indexOf(levelOf(cluster, item).level ?? 'privileged') +
      (item.grant.subject.kind === 'Group' && !accountsOf(item.grant) ? 1 : 0),
  );

/** The accounts that a group's grant reaches: one namespace's, or all. None for a group of people. */
function accountsOf({ subject, namespace: scope }: SccGrant): { namespace?: string } | undefined {
  if (subject.kind !== 'Group') return undefined;
  const namespace = namespaceOfGroup(subject.name);
  return namespace ? { namespace } : isEveryone(subject) ? { namespace: scope } : undefined;
}

function itemsOf(cluster: Cluster, grants: SccGrant[], namespace?: string): Item[] {
  const items = grants.map((grant) => ({
    grant,
    namespace: namespace ?? grant.namespace ?? canonical(grant.subject).namespace,
  }));
  const isWildcard = ({ grant }: Item) => covers(grant.grant.rules, EVERYTHING);
  const merged = [...groupBy(items.filter(isWildcard), ({ grant }) => grant.grant).values()].flatMap((same) => {
    const loosest =
      same.find(({ grant }) => grant.scc.metadata.name === 'privileged') ?? loosestFirst(cluster, same)[0];
    return loosest ? [{ ...loosest, isEvery: same.length > 1 }] : [];
  });
  return loosestFirst(cluster, [...items.filter((item) => !isWildcard(item)), ...merged]);
}

const everything = derive((cluster: Cluster) => itemsOf(cluster, allSccGrants(cluster)));

function headline(cluster: Cluster): string {
  const loose = everything(cluster).filter((item) => levelOf(cluster, item).level === 'privileged');
  const amount = withMembers(
    cluster,
    loose.map(({ grant }) => grant.subject),
  ).length;
  return amount
    ? `${count(amount, 'subject')} may use an SCC at the privileged level`
    : 'No grant of an SCC at the privileged level was found';
}

function focused(cluster: Cluster, focus: Ref | undefined): { title: string; items: Item[] } {
  if (!focus) return { title: headline(cluster), items: everything(cluster) };
  const { kind, name, namespace = '' } = focus;
  if (kind === 'Namespace') {
    requireNamespace(cluster, name);
    return {
      title: `The SCCs that service accounts in ${name} may use`,
      items: itemsOf(cluster, namespaceSccs(cluster, name).grants, name),
    };
  }
  if (kind === 'SecurityContextConstraints' && cluster.find(focus)) {
    return {
      title: `Who may use SCC ${name}`,
      items: itemsOf(
        cluster,
        allSccGrants(cluster).filter(({ scc }) => scc.metadata.name === name),
      ),
    };
  }
  const grants = kind === 'ServiceAccount' ? accountSccGrants(cluster, namespace, name) : [];
  if (kind !== 'ServiceAccount' || (!cluster.find(focus) && grants.every(({ subject }) => subject.kind === 'Group')))
    throw notInSnapshot(focus);
  return {
    title: `The SCCs that ${describeRef(focus)} may use`,
    items: itemsOf(cluster, grants, namespace).map((item) => ({ ...item, account: focus })),
  };
}

/** The namespace that a grant holds in, where that is not the one of the accounts that it names. */
function foreignScope({ grant, account }: Item): string | undefined {
  const scope = grant.namespace;
  const home = account?.namespace ?? canonical(grant.subject).namespace ?? accountsOf(grant)?.namespace;
  return home && scope !== home ? scope : undefined;
}

function tail(cluster: Cluster, item: Item): Card[] {
  const converted = levelOf(cluster, item);
  const accent = levelTone(converted.level);
  const scc = item.isEvery
    ? { ...textCard(4, 'every-scc', 'level', 'SCC', 'every SCC', { accent }), icon: 'SecurityContextConstraints' }
    : refCard(4, refOf(item.grant.scc), { facts: describeSccLevel(converted), accent });
  // SCC cards are shared between routes, so one that goes on to a level would still lead the eye there.
  if (foreignScope(item))
    return [
      { ...scc, id: `${scc.id}/elsewhere`, note: 'in another namespace', accent: undefined },
      textCard(5, 'elsewhere', 'level', 'Pod Security', 'no effect on labels', { tone: 'muted' }),
    ];
  return [
    scc,
    textCard(5, converted.level ?? 'unknown', 'level', 'Pod Security', converted.level ?? 'unknown', {
      tone: levelTone(converted.level),
    }),
  ];
}

function subjectCards(cluster: Cluster, { grant, account, namespace: shownIn }: Item): Chain['cards'] {
  const subject = canonical(grant.subject);
  if (subject.kind !== 'Group') return [subjectCard(cluster, 0, subject)];
  const accounts = accountsOf(grant);
  const namespace = accounts?.namespace ?? shownIn;
  const size = (namespace ? cluster.inNamespace('ServiceAccount', namespace) : cluster.all('ServiceAccount')).length;
  const members = account
    ? subjectCard(cluster, 0, account)
    : accounts &&
      textCard(
        0,
        `accounts/${namespace ?? ''}`,
        'accounts',
        namespace ? `All in ${namespace}` : 'All in the cluster',
        count(size, 'account'),
        {
          name: namespace ? `All in ${namespace}` : 'Every account',
          kind: count(size, 'account'),
          note: count(size, 'account'),
          expand: {
            // Its namespace's box opens too, or a full picture would fold the accounts again.
            id: namespace ? `accounts/${namespace},box/${namespace}` : 'accounts/',
            label: `Show the accounts in ${namespace ?? 'the cluster'}`,
          },
        },
      );
  return members ? [members, refCard(1, subject, { asEdge: 'plain' })] : [{ ...refCard(1, subject), drawnIn: 0 }];
}

/** The binding is what a reader would change, so it gets the card, and names its role there. */
function bindingCards(grant: Parameters<typeof grantCards>[1] & Pick<Grant, 'rules'>): Chain['cards'] {
  const facts = [`Rule: ${describeRules(grant.rules)}`];
  const [binding, role] = grantCards(2, grant, { facts }) as [Card, Card?];
  if (!role) return [{ ...binding, drawnIn: 2 }];
  // OpenShift's own role for an SCC says no more than the next card.
  const note =
    role.name === binding.name || role.name.startsWith('system:openshift:scc:') ? undefined : `role ${role.name}`;
  const hint = binding.ref?.namespace ? `in ${binding.ref.namespace}` : 'cluster-wide';
  return [
    { ...binding, asEdge: undefined, note, hint, facts },
    { ...role, asEdge: 'plain' },
  ];
}

function chain(cluster: Cluster, item: Item): Chain {
  const { scc, subject } = item.grant;
  const through = bindingBehind(item.grant);
  const middle = through ? bindingCards(through) : [];
  const account = canonical(subject);
  const scope = foreignScope(item);
  const isUnseen = !isSeenBySyncer(item.grant) && account.kind === 'ServiceAccount';
  const converted = levelOf(cluster, item);
  const listing = `lists ${subject.name} under ${subject.kind === 'Group' ? 'groups' : 'users'}`;
  const steps = [
    ...(through ? grantSteps(through) : [{ text: describeRef(refOf(scc)), sub: listing, link: linkTo(refOf(scc)) }]),
    {
      text: `${item.isEvery ? 'The most permissive of all SCCs' : describeRef(refOf(scc))} matches ${converted.level ? `Pod Security level ${converted.level}` : 'a Pod Security level that is unknown'}`,
      sub: describeSccLevel(converted).join('; ') || 'It allows nothing beyond restricted.',
    },
    isUnseen && { text: 'The label syncer does not see this grant, because it names the service account as a User.' },
    scope && {
      text: `It applies only to pods that the account creates in ${scope}, and changes no namespace’s level.`,
    },
  ];
  return {
    cards: [...subjectCards(cluster, item), ...middle, ...tail(cluster, item)],
    style: scope ? 'limited' : isUnseen ? 'unseen' : 'plain',
    steps: steps.filter(present),
  };
}

/** Replaces each expanded card of a group by its accounts. */
function withExpandedAccounts(cluster: Cluster, items: Item[], open: string[]): Item[] {
  if (!open.some((id) => id.startsWith('accounts/'))) return items;
  return items.flatMap((item) => {
    const accounts = item.account ? undefined : accountsOf(item.grant);
    const namespace = accounts?.namespace ?? item.namespace;
    if (!accounts || !open.includes(`accounts/${namespace ?? ''}`)) return [item];
    const members = namespace ? cluster.inNamespace('ServiceAccount', namespace) : cluster.all('ServiceAccount');
    return members.map((account) => ({ ...item, account: refOf(account), namespace: account.metadata.namespace }));
  });
}

export const sccGraph = defineQuestion({
  params: { focus: objectRef, open: expanded },
  answer(context, { focus: target, open }, steps) {
    const { cluster } = context;
    const { title, items } = focused(cluster, target);
    const isOwnView = target && target.kind !== 'SecurityContextConstraints';
    const builtIn = builtInGroup<Item>(cluster, ({ grant }) => grant.subject);
    return chainGraphAndTable(
      {
        caption: captionOf(context, title),
        columns: COLUMNS,
        items: withExpandedAccounts(cluster, items, open),
        chain: (item) => chain(cluster, item),
        outline: (item) => ({
          id: `0:${refKey(item.account ?? canonical(item.grant.subject))}`,
          column: 0,
          tail: tail(cluster, item),
        }),
        edgeMeaning: 'may use',
        limitedMeaning: 'applies only in another namespace',
        accentMeaning: 'at the privileged level',
        groups: isOwnView ? [] : [{ ...builtIn, holds: (item) => !accountsOf(item.grant) && builtIn.holds(item) }],
      },
      steps,
    );
  },
});
