import type { Rule } from '../../model/objects';
import type { Assignment } from './assignments';
import { allows, type Request } from './match';

/** An assignment, and every rule of it that allows something. */
export interface Grant {
  assignment: Assignment;
  rules: Rule[];
}

/** All are kept, since revoking access means removing every one. */
export function grantsAmong(assignments: Assignment[], request: Request): Grant[] {
  const grants: Grant[] = [];
  for (const assignment of assignments) {
    const rules = assignment.rules.filter((rule) => allows(rule, request));
    if (rules.length) grants.push({ assignment, rules });
  }
  return grants;
}
