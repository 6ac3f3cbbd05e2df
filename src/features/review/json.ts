import { iamJson } from '../../answers/cloud';
import { identityOf, listedGroups } from '../../apiserver/identity';
import type { Side } from '../../model/assumptions';
import { InputError } from '../../model/errors';
import { memoize } from '../../model/memoize';
import type { AcceptedRisk } from '../../model/policy';
import { formatNumber } from '../../model/text';
import { displayNameOf } from '../../plugins/cloud/grants';
import { acceptedRisks } from './accepted';
import type { PermissionId } from './holdings/permissions';
import type { Area, Person } from './holdings/review';
import type { Way, Ways } from './holdings/ways';
import type { Reviewed } from './reviewed';
import { pairCount, spread } from './sheet';
import { iamRolesOf, idsHeld, standsFor } from './words';

type ByNamespace = Record<string, PermissionId[]>;
type Changes = { permission: string; way: Way; namespace: string | null }[];

/** Scripts rely on it: add fields, and never remove or rename one. */
export interface ReviewJson {
  date: string;
  scope: { selector: string | null; namespaces: string[]; unknown: string[]; permissions: PermissionId[] };
  against: Side | null;
  people: {
    name: string;
    kind: string;
    groups: string[];
    /** The row stands for people whom nothing names. */
    membersUnknown: boolean;
    iamRoles?: string[];
    /** On AKS, what Azure calls a group or service principal that goes by its id. */
    displayName?: string;
    namespaces: ByNamespace;
    byPath: ByNamespace;
    limited: ByNamespace;
    unknown: ByNamespace;
    everywhere: Ways;
    gained?: Changes;
    lost?: Changes;
  }[];
  accepted: (AcceptedRisk & { expired: boolean })[];
}

/** More would pass the longest text that JavaScript can hold. */
const MOST_PAIRS = 1_000_000;

const idsByWay = memoize(({ ways }: Area) => ({
  direct: idsHeld(ways, 'direct'),
  path: idsHeld(ways, 'path'),
  limited: idsHeld(ways, 'limited'),
  unknown: idsHeld(ways, 'unknown'),
}));

const changesOf = ({ areas }: Person, side: 'gained' | 'lost'): Changes =>
  areas.flatMap((area) =>
    (area.namespaces ?? [null]).flatMap((namespace) =>
      Object.entries(area[side]).map(([permission, way]) => ({ permission, way, namespace })),
    ),
  );

export function reviewJson(reviewed: Reviewed): ReviewJson {
  const { context, scope, people } = reviewed;
  const { cluster } = context;
  const pairs = pairCount(reviewed);
  if (pairs > MOST_PAIRS)
    throw new InputError(
      `This review is too large for JSON: it has ${formatNumber(pairs)} combinations of person and namespace, and the limit is ${formatNumber(MOST_PAIRS)}. Narrow it with -l or -n, or use -o html.`,
    );
  return {
    date: context.today,
    scope: {
      selector: scope.selector || null,
      namespaces: scope.namespaces,
      unknown: scope.unknown,
      permissions: scope.permissions,
    },
    against: scope.pair?.against ?? null,
    people: people.map((person) => {
      const { subject, areas } = person;
      const places = spread(person, scope.namespaces);
      const held = (way: Way): ByNamespace =>
        Object.fromEntries(
          places.map(([name, area]) => [name, idsByWay(area)[way]] as const).filter(([, ids]) => ids.length),
        );
      return {
        name: identityOf(cluster, subject).user ?? subject.name,
        kind: subject.kind,
        groups: listedGroups(cluster, subject),
        membersUnknown: Boolean(standsFor(cluster, subject)),
        iamRoles: iamRolesOf(cluster, subject),
        displayName: displayNameOf(cluster, subject),
        namespaces: held('direct'),
        byPath: held('path'),
        limited: held('limited'),
        unknown: held('unknown'),
        everywhere: areas.find(({ namespaces }) => !namespaces)?.ways ?? {},
        ...(scope.pair && { gained: changesOf(person, 'gained'), lost: changesOf(person, 'lost') }),
      };
    }),
    accepted: acceptedRisks(context),
    ...iamJson(cluster),
  };
}
