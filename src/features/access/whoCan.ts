import { iamJson, iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { grantJson, grantorCell, namedMembers, subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { expanded, type ValuesOf } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { type Access, accessTo, isLimited, isWhole } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { describeGrantor } from '../../apiserver/grant';
import { allGrants } from '../../apiserver/grantLookups';
import type { Request } from '../../apiserver/match';
import { withMembers } from '../../apiserver/principals';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { consult, consultApart, mayHoldMore } from '../../model/gaps';
import { refKey } from '../../model/ref';
import { sortInSteps } from '../../model/steps';
import { isAnonymous } from '../../model/subjects';
import { count, formatNumber } from '../../model/text';
import { refCell } from '../../model/view';
import { unreadCloud } from '../../plugins/cloud/access';
import { isGoverned } from '../../plugins/gardener/policy';
import { nodeAccessTo } from '../../plugins/node/nodeAccess';
import { mayHaveUnseenNodes } from '../../plugins/node/nodes';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { accessGraph, accessRank } from './accessGraph';
import { canOf, describeAccessScope, furtherNames, limitOf } from './accessText';
import { execRestrictionOf } from './execRestriction';
import { anonymousHeadline, whoCanHeadline } from './headline';
import type { SubjectAccessJson, WhoCanJson } from './json';
import { ANONYMOUS_PRESET, askedOf, REQUEST_PARAMS } from './request';
import type { Restriction } from './restriction';
import { restrictionCell, restrictionOf } from './restriction';

const anonymousAccess = (cluster: Cluster): Access[] =>
  allGrants(cluster)
    .filter(({ subject }) => isAnonymous(subject))
    .flatMap((grant): Access[] => {
      const access = { subject: grant.subject, by: grant.by, requests: [] };
      const known = grant.rules.map((rule) => ({ ...access, grant: { ...grant, rules: [rule] } }));
      return grant.unread ? [...known, { ...access, grant: { ...grant, rules: [] }, isUnknown: true }] : known;
    });

function unseenNodes(cluster: Cluster, requests: Request[]): string | false {
  const [access] = mayHaveUnseenNodes(cluster)
    ? consultApart(() =>
        nodeAccessTo(
          cluster,
          requests.map((each) => ({ ...each, name: undefined })),
        ),
      ).value
    : [];
  if (!access) return false;
  return `The Node authorizer lets nodes do this too${access.onlyIf ? `, but only ${access.onlyIf}` : ''}. Nodes are not listed, because no running pods were read.`;
}

function lookUp(cluster: Cluster, params: ValuesOf<typeof REQUEST_PARAMS>) {
  if (params.preset === ANONYMOUS_PRESET)
    return {
      brief: '',
      ability: '',
      accesses: anonymousAccess(cluster),
      notes: [],
      warnings: [params.verb, params.resource, params.subresource, params.name, params.namespace]
        .filter(present)
        .map((word) => ({ text: `“${word}” is not used: this lists everything that anonymous requests can do.` })),
    };
  const { value: requests, asks, brief, notes, warnings } = askedOf(cluster, params);
  return {
    brief,
    ability: asks,
    accesses: accessTo(cluster, requests),
    notes: [
      ...notes,
      ...(cluster.isGarden && requests.some(isGoverned) ? gardenNotes(cluster) : []),
      unseenNodes(cluster, requests),
      UNSEEN_GROUPS,
      ...iamNotes(cluster),
    ],
    warnings: [...warnings, ...iamWarnings(cluster)],
  };
}

const membersJson = (members: string[]) => members.length > 0 && { members };

/** Each client of a large Seed reaches thousands. `seed NAME --reach` lists those once. */
const MOST_NAMES_IN_JSON = 100;

type Restrictions = Map<Access, Restriction>;

const bySubject = (
  cluster: Cluster,
  accesses: Access[],
  restrictions: Restrictions,
  execs: Restrictions,
): SubjectAccessJson[] =>
  Array.from(groupBy(accesses, ({ subject }) => refKey(subject)).values(), (same) => ({
    subject: (same[0] as Access).subject,
    ...membersJson(namedMembers(cluster, (same[0] as Access).subject)),
    grants: same.map((access) => ({
      ...(access.grant ? grantJson(access.grant) : { by: access.by.title, why: access.why }),
      verbs: unique(access.requests.map(({ verb }) => verb)),
      limit: limitOf(access),
      names: (access.onlyNames?.length ?? 0) > MOST_NAMES_IN_JSON ? undefined : access.onlyNames,
      seedRestriction: restrictions.get(access),
      sccAdmission: execs.get(access),
    })),
  }));

export const whoCan = defineQuestion({
  params: { ...REQUEST_PARAMS, open: expanded },
  answer(context, params, steps) {
    const { cluster } = context;
    const { value, gaps } = consult(() => steps.once(() => lookUp(cluster, params)));
    const { accesses, brief, ability, notes, warnings } = value;
    const whole = sortInSteps(
      steps,
      accesses.filter(isWhole),
      ({ subject }) => `${Number(isBuiltInSubject(cluster, subject))}${refKey(subject)}`,
    );
    const limited = accesses.filter((each) => isLimited(each) && !each.isUnknown);
    const unknown = sortBy(
      accesses.filter(({ isUnknown }) => isUnknown),
      ({ subject }) => Number(isBuiltInSubject(cluster, subject)),
    );
    const items = [...sortInSteps(steps, whole, (access) => accessRank(cluster, access)), ...unknown, ...limited];
    const restrictionsBy = (isServed: boolean, of: typeof restrictionOf): Restrictions =>
      steps.once((inner) => {
        const found = inner.map(isServed ? items : [], (each) => of(cluster, each));
        return new Map(items.flatMap((each, at) => (found[at] ? [[each, found[at]]] : [])));
      });
    const restrictions = restrictionsBy(cluster.isGarden, restrictionOf);
    const execs = restrictionsBy(cluster.hasSccs, execRestrictionOf);
    const kept = whole.filter((each) => ['refuses', 'partly'].includes(execs.get(each)?.outcome ?? ''));
    const counted = (some: Access[]) =>
      steps.once(() =>
        withMembers(
          cluster,
          some.map(({ subject }) => subject),
        ),
      );
    const subjectsIn = (some: Access[]) => counted(some).length;
    const wholly = counted(whole);
    const members = wholly.filter(({ asMemberOf }) => asMemberOf).length;
    const passing = whole.filter((each) => (restrictions.get(each)?.outcome ?? 'passes') === 'passes');
    const isPartial = mayHoldMore(gaps) || Boolean(ability && unreadCloud(cluster));
    const able = wholly.map(({ subject }) => subject);
    const givers = () =>
      unique(items.flatMap(({ grant, isUnknown }) => (grant && !isUnknown ? describeGrantor(grant) : [])));
    const caption = captionOf(
      context,
      ability
        ? whoCanHeadline(brief, {
            able,
            passing: subjectsIn(passing),
            unknown: subjectsIn([...whole, ...unknown]) - able.length,
            limited: subjectsIn(limited),
            isPartial,
          })
        : anonymousHeadline(givers().length, unknown.length, isPartial),
      [
        members > 0 && `The count includes ${count(members, 'known member')} of the groups that have this permission.`,
        limited.length > 0 &&
          `The count leaves out ${count(limited.length, 'grant')} for only some namespaces or named objects.`,
        kept.length > 0 &&
          `SCC admission then keeps ${formatNumber(unique(kept.map(({ subject }) => refKey(subject))).length)} of them out of pods that they would not be allowed to create.`,
        ...notes,
      ],
      warnings,
    );
    return {
      ...accessGraph(cluster, caption, ability, items, restrictions, steps),
      brief,
      table: new Table('Grants', items, [
        { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
        { id: 'can', title: 'Can', cell: (access) => ({ text: canOf(access), tone: access.isUnknown && 'unknown' }) },
        {
          id: 'scope',
          title: 'Scope',
          cell: (access) => ({
            text: describeAccessScope(access),
            items: furtherNames(access),
            tone: isLimited(access) ? 'muted' : undefined,
          }),
        },
        {
          id: 'binding',
          title: 'Binding',
          cell: (access) => grantorCell(access.grant ?? access),
        },
        {
          id: 'role',
          title: 'Role',
          cell: ({ grant }) => (grant?.roleRef ? refCell(grant.roleRef) : ''),
        },
        ...(restrictions.size
          ? [
              {
                id: 'seedrestriction',
                title: 'SeedRestriction',
                cell: (access: Access) => restrictionCell(restrictions.get(access)),
              },
            ]
          : []),
        ...(execs.size
          ? [
              {
                id: 'scc-admission',
                title: 'SCC admission',
                cell: (access: Access) => restrictionCell(execs.get(access)),
              },
            ]
          : []),
      ]),
      json: (): WhoCanJson => ({
        // An access review says no to what holds only at admission.
        subjects: bySubject(
          cluster,
          whole.filter((each) => !limitOf(each)),
          restrictions,
          execs,
        ),
        limited: bySubject(cluster, [...limited, ...whole.filter(limitOf)], restrictions, execs),
        unknown: bySubject(cluster, unknown, restrictions, execs),
        ...iamJson(cluster),
      }),
    };
  },
});
