import { NO_GARDENER } from '../../answers/gardenNotes';
import { choice, type ValuesOf } from '../../answers/params';
import { accessTo, isLimited } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import type { Request } from '../../apiserver/match';
import { present, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { memoize, memoizeEach } from '../../model/memoize';
import { refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, listed } from '../../model/text';
import type { Params, Warning } from '../../model/view';
import { hasNodes } from '../../plugins/node/nodes';
import { serverDefaults } from '../../plugins/podSecurity/serverDefaults';
import { directRequestsOf } from '../../sensitive/direct';
import { askedOf, REQUEST_PARAMS, type RequestParams } from '../access/request';
import { policyWarnings } from './policyWarnings';
import { GOALS, type GoalId, seedsByBlock } from './search/goals';
import { pathsToPermission, searchForPermission } from './search/permissionPaths';
import { type Path, pathsTo, searchForGoal } from './search/search';
import type { SearchSpace } from './search/searchSpace';

export const GOAL_IDS = Object.keys(GOALS) as GoalId[];

/** One of the fixed goals, or else a permission, asked as on Who can. */
export const AIM_PARAMS = { goal: choice(GOAL_IDS, 'goal'), ...REQUEST_PARAMS };

/** Where the paths of a question lead. */
export interface Aim {
  goal: GoalId | 'permission';
  name: string;
  requests?: Request[];
  /** The parameters that ask for it again. */
  params: Params;
  /** Follows "can". */
  ability: string;
  pathsIn(cluster: Cluster): readonly Path[];
  search(space: SearchSpace): Path[];
  notes: string[];
  warnings: Warning[];
}

export function nodeNotes(cluster: Cluster): string[] {
  if (!hasNodes(cluster))
    return [
      'This garden cluster has no workloads, so it is assumed to have no nodes, and paths that run a pod are left out.',
    ];
  const { runtimeClasses } = serverDefaults(cluster).exemptions;
  return runtimeClasses.length
    ? [
        `Pods of the exempt runtime class ${listed(runtimeClasses, 3, 'or')} skip Pod Security. That class is assumed to be a sandbox, in which host access does not reach the node.`,
      ]
    : [];
}

function blockedSeeds(cluster: Cluster): Warning[] {
  if (!cluster.isGarden) return [{ text: NO_GARDENER }];
  const { blocked } = seedsByBlock(cluster);
  const text = `Not counted: ${count(blocked.length, 'Seed')} that nobody can delete while Shoots use ${blocked.length === 1 ? 'it' : 'them'} (${listed(blocked)}).`;
  return blocked.length ? [{ text }] : [];
}

function fixedGoal(cluster: Cluster, goal: GoalId): Aim {
  const { name, ability } = GOALS[goal];
  return {
    goal,
    name,
    params: { goal },
    ability,
    pathsIn: (each) => pathsTo(each, goal),
    search: (space) => searchForGoal(space, goal),
    notes: nodeNotes(cluster),
    warnings:
      goal === 'seed'
        ? blockedSeeds(cluster)
        : goal === 'scc' && !cluster.hasSccs
          ? [{ text: 'No SCCs were found. They exist only on OpenShift.' }]
          : goal === 'node'
            ? policyWarnings(cluster)
            : [],
  };
}

const wantedOf = (requests: Request[]) => ({ requests, namespace: requests.find((each) => each.namespace)?.namespace });

/** Those whom the question as it was put leaves out, though they may be who was meant. */
function narrowlyMissed(cluster: Cluster, requests: Request[], paths: readonly Path[]): Warning[] {
  const found = new Set(paths.map(({ subject }) => refKey(subject)));
  const others = (all: readonly Pick<Path, 'subject'>[]) =>
    unique(all.map(({ subject }) => refKey(canonical(subject)))).filter((key) => !found.has(key)).length;
  const limited = accessTo(cluster, requests).filter((access) => isLimited(access) && !access.isUnknown);
  const [inPlaces, byName] = [limited.filter(({ onlyIn }) => onlyIn), limited.filter(({ onlyIn }) => !onlyIn)];
  const reading = directRequestsOf('secrets');
  const read = requests.find((each) =>
    reading.some(({ verb, resource }) => verb === each.verb && resource === each.resource),
  );
  const readers = read
    ? others(pathsToPermission(cluster, wantedOf(reading.map(({ verb }) => ({ ...read, verb })))))
    : 0;
  const places = unique(inPlaces.flatMap(({ onlyIn }) => onlyIn ?? [])).sort();
  const names = unique(byName.flatMap(({ onlyNames }) => onlyNames ?? []))
    .filter((name) => !name.includes('/'))
    .sort();
  const instead = (key: string, values: string[]) =>
    values.slice(0, 3).map((label) => ({ label, params: { [key]: label } }));
  return [
    others(inPlaces) && {
      text: `Not counted: ${count(others(inPlaces), 'subject')} with this permission only in some namespaces, such as ${places[0]}. Ask about a namespace to include them.`,
      instead: instead('namespace', places),
    },
    others(byName) && {
      text: `Not counted: ${count(others(byName), 'subject')} with this permission only on objects of certain names${names[0] ? `, such as ${names[0]}` : ''}.`,
      instead: instead('name', names),
    },
    readers && {
      text: `Get, list and watch all return a Secret’s contents. The verb “read” asks about all three, and finds ${count(readers, 'more subject')}.`,
      instead: [{ label: 'read', params: { verb: 'read' } }],
    },
  ].filter(present);
}

/** Typed fields that no request carries, unless a warning names them already. */
function unusedFields({ name, namespace }: RequestParams, requests: Request[], warnings: Warning[]): Warning[] {
  const fields = [['name', name] as const, ['namespace', namespace] as const];
  return fields.flatMap(([field, typed]) =>
    !typed || requests.some((each) => each[field]) || warnings.some(({ text }) => text.includes(typed))
      ? []
      : { text: `The ${field} “${typed}” is not used, because this kind of request has no ${field}.` },
  );
}

function permission(cluster: Cluster, params: RequestParams): Aim {
  const { value: requests, asks, notes, warnings } = askedOf(cluster, params);
  const wanted = wantedOf(requests);
  // Remembered with its gaps, which decide the headline's wording.
  const pathsIn = memoize((each: Cluster) => pathsToPermission(each, wanted));
  return {
    goal: 'permission',
    name: asks,
    requests,
    params,
    ability: asks,
    pathsIn,
    search: (space) => searchForPermission(space, wanted),
    notes: [...notes, ...nodeNotes(cluster)],
    warnings: [
      ...warnings,
      ...unusedFields(params, requests, warnings),
      ...narrowlyMissed(cluster, requests, pathsIn(cluster)),
    ],
  };
}

const aims = memoizeEach((cluster: Cluster, params: string) => makeAim(cluster, JSON.parse(params)));

/** The same object for the same parameters, so that all questions about it share their searches. */
export const aimOf = (cluster: Cluster, params: ValuesOf<typeof AIM_PARAMS>): Aim =>
  aims(cluster, JSON.stringify(params));

function makeAim(cluster: Cluster, { goal, ...request }: ValuesOf<typeof AIM_PARAMS>): Aim {
  if (!Object.values(request).some(present)) return fixedGoal(cluster, goal ?? 'admin');
  if (!request.preset && !request.verb && !request.resource)
    throw new InputError('A namespace or a name needs a permission to go with it, such as: get secrets.');
  if (goal) throw new InputError('Ask about a goal or about a permission, not both.');
  return permission(cluster, request);
}
