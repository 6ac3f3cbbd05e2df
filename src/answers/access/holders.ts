import type { Cluster } from '../../engine/cluster';
import { isOnSeeds } from '../../engine/decide';
import { seedClients } from '../../engine/gardener/clients';
import { seedVerdict } from '../../engine/gardener/seedAccess';
import type { Ruling } from '../../engine/gardener/seedAuthorizer';
import { seedNames } from '../../engine/gardener/seedGraph';
import { allAssignments, applyingIn, type Grant } from '../../engine/rbac/assignments';
import { rbacGaps } from '../../engine/rbac/authorize';
import { describeRule, describeTarget, type Request } from '../../engine/rbac/match';
import { type Holding, holdings } from '../../engine/rbac/whoCan';
import { allSccGrants } from '../../engine/scc/grants';
import { groupBy, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { isAnonymous } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Caption, Params } from '../../model/view';
import { SCC_GROUP } from '../../model/wellKnown';
import { gardenNotes } from '../seeds/notes';
import { captionOf, type QueryContext } from '../shared/context';
import { UNSEEN_GROUPS } from '../shared/grants';
import { questionOf } from './request';

/** One way in which one subject holds what was asked about. */
export interface Access {
  subject: Ref;
  /** None where something other than RBAC gives it; `other` says what. */
  grant?: Grant;
  other?: { by: string; why: string };
  can(): string;
  /** Set where it covers only part of what was asked. */
  limit?: string;
}

function limitOf({ onlyIn, onlyNames }: Holding): string | undefined {
  const [where, which] = [onlyIn && `only in ${onlyIn}`, onlyNames && `only ${listed(onlyNames)}`];
  return where && which ? `${where}, ${which}` : (where ?? which);
}

function describeAll(requests: Request[]): string {
  const byVerbs = groupBy(groupBy(requests, describeTarget), ([, same]) =>
    unique(same.map(({ verb }) => verb)).join(', '),
  );
  return [...byVerbs]
    .map(
      ([verbs, targets]) =>
        `${verbs} ${listed(
          targets.map(([target]) => target.replace(/\.[^/]+/, '')),
          2,
        )}`,
    )
    .join('; ');
}

const throughRbac = (cluster: Cluster, requests: Request[]): Access[] =>
  holdings(cluster, ...requests).map((grant) => ({
    subject: grant.assignment.subject,
    grant,
    can: () => describeAll(grant.requests),
    limit: limitOf(grant),
  }));

function throughSeedAuthorizer(cluster: Cluster, request: Request): Access[] {
  return seedClients(cluster).flatMap((subject) => {
    const ruling = (name: string | undefined) => seedVerdict(cluster, subject, { ...request, name });
    const access = ({ why }: Ruling, limit?: string, but = ''): Access[] => [
      { subject, other: { by: 'Seed authorizer', why: why + but }, can: () => describeAll([request]), limit },
    ];
    const { authorizer, restriction } = ruling(request.name);
    if (authorizer?.allowed)
      return access(
        authorizer,
        undefined,
        request.name && restriction?.allowed === false ? ` But SeedRestriction refuses it: ${restriction.why}` : '',
      );
    const some = request.name ? [] : seedNames(cluster).filter((name) => ruling(name).authorizer?.allowed);
    return some.length
      ? access({ allowed: true, why: 'It allows Seeds that reach the client’s own.' }, `only ${listed(some)}`)
      : [];
  });
}

const throughSccLists = (cluster: Cluster, { name }: Request): Access[] =>
  allSccGrants(cluster)
    .filter(({ scc, through }) => !through && (!name || scc.metadata.name === name))
    .map(({ scc, subject }) => ({
      subject,
      other: {
        by: `SCC ${scc.metadata.name}`,
        why: 'The SCC’s own list names it. Admission honours that, though an access review says no.',
      },
      can: () => `use ${scc.metadata.name}`,
      limit: 'at admission only',
    }));

const anonymousAccess = (cluster: Cluster): Access[] =>
  allAssignments(cluster)
    .filter(({ subject }) => isAnonymous(subject))
    .flatMap((assignment) =>
      assignment.rules.map((rule) => ({
        subject: assignment.subject,
        grant: { assignment, rule },
        can: () => describeRule(rule),
      })),
    );

/** Everyone who holds what a question asks about, wholly or in part. */
export function holdersOf(context: QueryContext, params: Params): { caption: Caption; accesses: Access[] } {
  const { cluster } = context;
  const { requests, asks, notes } = questionOf(cluster, params);
  const [request] = requests;
  if (!request) {
    return {
      caption: captionOf(
        context,
        'What is open to callers without credentials',
        [],
        cluster.gaps(['ClusterRoleBinding', 'RoleBinding', 'ClusterRole', 'Role']),
      ),
      accesses: anonymousAccess(cluster),
    };
  }
  const namespace = requests.find((each) => each.namespace)?.namespace;
  const onSeeds = cluster.isGarden && isOnSeeds(request);
  const accesses = [
    ...throughRbac(cluster, requests),
    ...(onSeeds ? throughSeedAuthorizer(cluster, request) : []),
    ...(request.group === SCC_GROUP && request.verb === 'use' ? throughSccLists(cluster, request) : []),
  ];
  const gaps = [
    ...rbacGaps(cluster, applyingIn(allAssignments(cluster), namespace), namespace),
    ...(namespace ? [] : cluster.gaps(['RoleBinding'])),
  ];
  const allNotes = [...notes, ...(onSeeds ? gardenNotes(cluster) : []), UNSEEN_GROUPS];
  return { caption: captionOf(context, `Who can ${asks}`, allNotes, gaps), accesses };
}
