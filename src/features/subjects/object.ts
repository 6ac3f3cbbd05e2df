import { iamWarnings } from '../../answers/cloud';
import { captionOf, notInSnapshot } from '../../answers/context';
import {
  accountState,
  bindingsCell,
  describeOrigin,
  grantCell,
  grantorCell,
  rolesCell,
  subjectCell,
  UNSEEN_GROUPS,
  unreadCell,
} from '../../answers/grants';
import { choice, objectRef, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { exposuresCell, scopeCell, scopesCell } from '../../answers/risk';
import { type AnyTable, Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { grantsAnywhere, grantsByReference, grantsNaming } from '../../apiserver/grantLookups';
import { identityOf, listedMembers } from '../../apiserver/identity';
import { describeRule, describeScope } from '../../apiserver/match';
import { exists } from '../../apiserver/principals';
import { workloadsRunningAs } from '../../apiserver/workloads';
import { present, sortBy, unique } from '../../model/collections';
import { consult, consultApart, mayHoldMore } from '../../model/gaps';
import { type Binding, isBinding, isRole, type Role, type Rule } from '../../model/objects';
import { describeRef, isSameRef, isSubject, type Ref, ref, refKey, refOf } from '../../model/ref';
import { canonical, group, user } from '../../model/subjects';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, linkTo, nameCell, namespaceLink, refCell, type Section, type Warning } from '../../model/view';
import { DEPRECATION_ANNOTATION } from '../../model/wellKnown';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { sccGrantsOf } from '../../plugins/openshift/grants';
import { aggregatorsOf, partsOf, rulesOf } from '../../plugins/rbac/aggregation';
import { type BindingGrant, bindingGrants } from '../../plugins/rbac/authorizer';
import { bindingsOfRole, roleOf, roleRefOf } from '../../plugins/rbac/bindings';
import { isBuiltIn, isDefaultSubject } from '../../plugins/rbac/builtIn';
import { exposuresOf, sensitivityOfRules } from '../../sensitive/exposures';
import { listRules, PAGE_COLUMNS } from '../access/ruleList';
import { describePath, stepsCell } from '../paths/paths';
import { pathsTo } from '../paths/search/search';
import { holdersOf } from './holders';
import { isHuman } from './leaver/name';
import { summarizeRisks } from './objectHeadline';
import { LIST_IDS, PREVIEWED, type Related, related, relatedSection } from './related';
import { hideMatrixCell, type RuleSource, rightsMatrix } from './rightsMatrix';

interface Profile {
  sources: RuleSource[];
  /** What was not read could add to the sources. */
  isPartial: boolean;

  lead?: Section;
  seed?: Section;
  /** A subject's rights as `can-i --list` gives them. It is a tab only, and is worked out once it is opened. */
  rules?(): AnyTable;
  lists: Related[];
  notes: (string | false | undefined)[];
  warnings?: Warning[];
}

const NO_LIST: AnyTable = new Table('None', [], []);

const RULES_TAB = { id: 'rules', name: 'Rules and their sources' };

const refList = (id: Related['id'], title: string, items: Ref[], none?: string) =>
  related({ id, title, items, none, cell: (each) => refCell(each) });

function ofSubject(cluster: Cluster, subject: Ref, withImplied: boolean): Profile {
  if (!exists(cluster, subject)) throw notInSnapshot(subject);
  const identity = identityOf(cluster, subject);
  const own = bindingGrants.naming(cluster, subject);
  const { value: held, gaps } = consult(() =>
    withImplied ? grantsAnywhere(cluster, identityOf(cluster, subject)) : grantsNaming(cluster, subject),
  );
  const { value: ruled, gaps: ruledGaps } = consult(() => grantsByReference(cluster, subject));
  const client = clientOfSubject(cluster, subject);
  const path = pathsTo(cluster, 'admin').find((each) => isSameRef(each.subject, subject));
  const sccs = unique(sccGrantsOf(cluster, identity, subject.namespace).map(({ scc }) => scc));

  const state = accountState(cluster, subject);
  const warnings = subject.kind === 'ServiceAccount' || isDefaultSubject(subject) ? [] : iamWarnings(cluster);
  return {
    sources: [...held, ...ruled].map((grant) => ({
      ...grant,
      cell: (rule: Rule) => grantCell({ ...grant, rules: [rule] }),
    })),
    notes: [
      state && `State: ${state}.`,
      withImplied ? 'Permissions from its groups are included.' : 'Permissions from its groups are left out.',
      client &&
        'This includes what the seed authorizer allows for objects of its own Seed. What every gardenlet can do is on the Seed’s page.',
      subject.kind !== 'ServiceAccount' && UNSEEN_GROUPS,
    ],
    isPartial: mayHoldMore([...gaps, ...ruledGaps]) || held.some(({ unread }) => unread) || warnings.length > 0,
    warnings,
    rules: () => new Table(RULES_TAB.name, listRules(cluster, [...held, ...ruled], true), PAGE_COLUMNS),

    seed: client && {
      title: `${client.isExtension ? 'An extension' : 'The gardenlet'} of Seed ${client.seed}`,
      whole: {
        text: 'See everything it can reach',
        link: { path: '/seed', params: { name: client.seed, tab: 'compromised' } },
      },
    },
    lead: path && {
      title: path.steps.length ? 'Can become cluster-admin' : 'Is cluster-admin',
      verdict: stepsCell(path),
      items: describePath(cluster, path),
    },
    lists: [
      related({
        id: 'unknown',
        title: 'Roles that were not read',
        items: held.filter(({ unread }) => unread),
        cell: unreadCell,
      }),
      related<BindingGrant>({
        id: 'bindings',
        title: 'Bindings that name it',
        items: sortBy(own, (each) => -sensitivityOfRules(each)),
        cell: ({ source: binding, namespace, role }) => ({
          ...refCell(refOf(binding)),
          sub: `Gives ${describeRef(roleRefOf(binding))} ${describeScope(namespace)}`,
          mentions: role && [refOf(role)],
        }),
        columns: [
          { id: 'binding', title: 'Binding', cell: grantorCell },
          { id: 'role', title: 'Role', cell: (each) => rolesCell([each]) },
          { id: 'scope', title: 'Scope', cell: ({ namespace }) => scopeCell(namespace) },
          {
            id: 'sensitive',
            title: 'Sensitive permissions',
            cell: (each) => exposuresCell(exposuresOf(cluster, each)),
            sort: sensitivityOfRules,
          },
        ],
      }),
      related({
        id: 'groups',
        title: 'Its groups',
        items: identity.groups.filter((name) => name !== subject.name).map(group),
        cell: (each) => (consultApart(() => exists(cluster, each)).value ? nameCell(each) : { text: each.name }),
      }),
      refList('members', 'Members', listedMembers(cluster, subject).map(user)),
      related({
        id: 'workloads',
        title: 'Workloads that run as it',
        items: workloadsRunningAs(cluster, subject),
        cell: ({ ref }) => ({
          text: ref.name,
          sub: ref.kind,
          link: { ...namespaceLink(ref.namespace ?? ''), params: { workload: refKey(ref) } },
        }),
      }),
      refList('sccs', 'SCCs it can use', sccs.map(refOf)),
    ],
  };
}

function ruleSources(cluster: Cluster, role: Role | undefined, namespace?: string): RuleSource[] {
  if (!role) return [];
  const cell = (rule: Rule): Cell => {
    const origin =
      partsOf(cluster, role).find((part) =>
        rulesOf(cluster, part).some((each) => describeRule(each) === describeRule(rule)),
      ) ?? role;
    return { text: describeRef(refOf(origin)), sub: describeRule(rule), link: linkTo(refOf(origin)) };
  };
  return [{ namespace, rules: rulesOf(cluster, role), cell }];
}

const ofRole = (cluster: Cluster, role: Role): Profile => ({
  sources: ruleSources(cluster, role),
  isPartial: mayHoldMore(consult(() => rulesOf(cluster, role)).gaps),
  notes: [isBuiltIn(role) && 'Built in.', role.metadata.annotations?.[DEPRECATION_ANNOTATION] && 'Deprecated.'],
  lists: [
    related({
      id: 'holders',
      title: 'Holders',
      none: 'No binding was found that gives this role to anyone.',
      items: holdersOf(cluster, role),
      cell: ({ subject, grants }) => {
        const scopes = unique(grants.map(({ namespace }) => namespace));
        const isOneScope = scopes.length === 1 || scopes.includes(undefined);
        const wholes = grants.flatMap(({ roleRef }) => (roleRef && !isSameRef(roleRef, refOf(role)) ? roleRef : []));
        const where = isOneScope ? describeScope(scopes[0]) : `in ${count(scopes.length, 'namespace')}`;
        const through = wholes.length ? `, through ${listed(unique(wholes.map(describeRef)))}` : '';
        return { ...refCell(subject, where + through), mentions: wholes };
      },
      columns: [
        { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
        {
          id: 'where',
          title: 'Where',
          cell: ({ grants }) => scopesCell(grants.map(({ namespace }) => namespace)),
        },
        { id: 'bindings', title: 'Bindings', cell: ({ grants }) => bindingsCell(grants) },
      ],
    }),
    refList('bindings', 'Bound by', bindingsOfRole(cluster, role).map(refOf)),
    refList('parts', 'Aggregated from', partsOf(cluster, role).map(refOf)),
    refList('wholes', 'Aggregated into', aggregatorsOf(cluster, role).map(refOf)),
  ],
});

const ofBinding = (cluster: Cluster, binding: Binding): Profile => ({
  sources: ruleSources(cluster, roleOf(cluster, binding), binding.metadata.namespace),
  isPartial: mayHoldMore(consult(() => ruleSources(cluster, roleOf(cluster, binding))).gaps),
  notes: [
    isBuiltIn(binding) && 'Built in.',
    !roleOf(cluster, binding) && 'Its role was not found, so what it would allow is not known.',
  ],
  lead: {
    title: `Gives this role ${describeScope(binding.metadata.namespace)}`,
    items: [{ ...refCell(roleRefOf(binding)), ...(!roleOf(cluster, binding) && { link: undefined }) }],
  },
  lists: [
    related({
      id: 'subjects',
      title: 'Subjects',
      none: 'Nobody.',
      items: binding.subjects ?? [],
      cell: (subject) => subjectCell(cluster, subject),
    }),
  ],
});

/** The page of a subject, a role or a binding. */
export const objectProfile = defineQuestion({
  params: {
    ref: objectRef,
    cell: textParam(hideMatrixCell),
    groups: choice(['off'], 'switch for groups'),
    tab: choice(LIST_IDS, 'list'),
  },
  answer(context, params) {
    const { cluster } = context;
    const target = canonical(params.ref ?? ref('', ''));
    const stored = isSubject(target) ? undefined : cluster.find(target);
    const profile = isSubject(target)
      ? ofSubject(cluster, target, params.groups !== 'off')
      : stored && (isRole(stored) ? ofRole(cluster, stored) : isBinding(stored) && ofBinding(cluster, stored));
    if (!profile) throw notInSnapshot(target);
    const role = stored && isRole(stored) ? stored : undefined;
    const { table, grants } = rightsMatrix(cluster, profile.sources, role, params.cell);
    const { headline, risks } = summarizeRisks(
      cluster,
      target,
      role ? profile.sources.map(({ rules }) => ({ rules, namespace: target.namespace })) : profile.sources,
      { hasScopes: target.kind !== 'ClusterRole', isPartial: profile.isPartial },
    );
    const tabs = profile.lists.filter(
      ({ id, table: { size } }) => id === params.tab || size > (id === 'holders' ? 0 : PREVIEWED),
    );
    const rules = params.tab === RULES_TAB.id && profile.rules?.();
    const opened = rules ? { title: rules.title, table: rules } : tabs.find(({ id }) => id === params.tab);
    return {
      caption: captionOf(
        context,
        headline,
        [...profile.notes, describeOrigin(consultApart(() => cluster.find(target)).value)],
        profile.warnings,
      ),
      target,
      isPerson: isHuman(cluster, target),
      /** The first section then explains the selected cell. */
      hasSelection: Boolean(grants),
      table,
      risks,
      tabs: [
        ...(profile.rules ? [RULES_TAB] : []),
        ...tabs.map(({ id, title, table: { size } }) => ({ id, name: `${title} (${formatNumber(size)})` })),
      ],
      list: opened?.table ?? NO_LIST,
      listTitle: opened?.title,
      sections: [
        grants,
        profile.seed,
        profile.lead,
        ...profile.lists.map((each) => relatedSection(target, each)),
      ].filter(present),
    };
  },
});
