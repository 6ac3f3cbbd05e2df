import { cached, present, unique } from '../../model/collections';
import type { Rule } from '../../model/objects';
import type { Cluster } from '../cluster';
import { allAssignments, applyingIn, type Grant } from './assignments';
import { allows, canCarryName, matchesAnyName, namesOf, type Request } from './match';
import { canBeNamespaced } from './resources';

interface Match {
  rule: Rule;
  request: Request;
  /** Set where the grant reaches only some names, though the question named none. */
  onlyNames?: string[];
  /** Whether it holds only in the binding's namespace, though the question was about all. */
  isElsewhere: boolean;
}

export interface Holding extends Grant {
  /** Those of the requests that it allows. The rule and the limits are those of the first. */
  requests: Request[];
  onlyNames?: string[];
  onlyIn?: string;
}

export const isLimited = ({ onlyNames, onlyIn }: Holding): boolean => Boolean(onlyNames || onlyIn);

function match(rules: Rule[], request: Request, isElsewhere: boolean): Match | undefined {
  const whole = rules.find((rule) => allows(rule, request));
  if (whole) return { rule: whole, request, isElsewhere };
  if (request.name || !canCarryName(request)) return undefined;
  const named = rules.filter((rule) => matchesAnyName(rule, request));
  return (
    named[0] && {
      rule: named[0],
      request,
      isElsewhere,
      onlyNames: unique(named.flatMap((rule) => namesOf(rule) ?? [])),
    }
  );
}

/** Each assignment that allows one of the requests, or a part of one. They name at most one namespace. */
export function holdings(cluster: Cluster, ...requests: Request[]): Holding[] {
  const asked = requests.find(({ namespace }) => namespace)?.namespace;
  const countingElsewhere = requests.filter((request) => !request.namespace && canBeNamespaced(cluster, request));

  function matchAll(rules: Rule[], scope: string | undefined) {
    const matches = requests
      .map((request) => {
        const isElsewhere = Boolean(scope) && scope !== request.namespace;
        return (!isElsewhere || countingElsewhere.includes(request)) && match(rules, request, isElsewhere);
      })
      .filter(present);
    // A whole grant makes the limited ones of the same binding beside the point.
    const whole = matches.filter(({ onlyNames, isElsewhere }) => !onlyNames && !isElsewhere);
    const kept = whole.length ? whole : matches;
    return kept[0] && { ...kept[0], requests: kept.map(({ request }) => request) };
  }

  // Rules are matched once for each sort of scope, however many namespaces bind them.
  const known = { clusterWide: new Map(), here: new Map(), elsewhere: new Map<Rule[], ReturnType<typeof matchAll>>() };
  const found: Holding[] = [];
  const all = allAssignments(cluster);
  for (const assignment of countingElsewhere.length ? all : applyingIn(all, asked)) {
    const { rules, namespace } = assignment;
    const cache: typeof known.elsewhere = !namespace
      ? known.clusterWide
      : namespace === asked
        ? known.here
        : known.elsewhere;
    const matched = cached(cache, rules, () => matchAll(rules, namespace));
    if (!matched) continue;
    const { rule, requests: allowed, onlyNames, isElsewhere } = matched;
    found.push({ assignment, rule, requests: allowed, onlyNames, onlyIn: isElsewhere ? namespace : undefined });
  }
  return found;
}
