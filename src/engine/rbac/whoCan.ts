import { uniqueBy } from '../../model/collections';
import type { Cluster } from '../cluster';
import { type Assignment, allAssignments, applyingIn, assignmentsByRole, type Grant } from './assignments';
import { allows, matchesAnyName, namesOf, type Request } from './match';
import { canBeNamespaced } from './resources';

export interface Holding extends Grant {
  request: Request;
  /** Set where the grant reaches only some names, though the question named none. */
  onlyNames?: string[];
  /** Set where it reaches only one namespace, though the question was about all. */
  onlyIn?: string;
}

export const isLimited = ({ onlyNames, onlyIn }: Holding): boolean => Boolean(onlyNames || onlyIn);

/** Every grant of a request, and every grant of a part of it. Each role's rules are matched once. */
export function holdings(cluster: Cluster, request: Request): Holding[] {
  const found: Holding[] = [];
  const countsElsewhere = !request.namespace && canBeNamespaced(cluster, request);
  const collect = (assignments: Assignment[]) => {
    const rules = assignments[0]?.rules ?? [];
    const whole = rules.find((rule) => allows(rule, request));
    // A POST carries no name, so a rule that is limited to names never allows one.
    const isNameable = !whole && !request.name && (request.verb !== 'create' || request.subresource);
    const named = isNameable ? rules.filter((rule) => matchesAnyName(rule, request)) : undefined;
    const rule = whole ?? named?.[0];
    if (!rule) return;
    const onlyNames =
      named &&
      uniqueBy(
        named.flatMap((each) => namesOf(each) ?? []),
        String,
      );
    for (const assignment of assignments) {
      const onlyIn = assignment.namespace === request.namespace ? undefined : assignment.namespace;
      if (!onlyIn || countsElsewhere) found.push({ assignment, rule, request, onlyNames, onlyIn });
    }
  };
  if (countsElsewhere) for (const assignments of assignmentsByRole(cluster).values()) collect(assignments);
  else for (const assignment of applyingIn(allAssignments(cluster), request.namespace)) collect([assignment]);
  return found;
}
