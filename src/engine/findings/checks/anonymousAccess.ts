import type { Rule } from '../../../model/objects';
import { describeRef, refOf } from '../../../model/ref';
import { isAnonymous } from '../../../model/subjects';
import { allAssignments, roleRefOf } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { describeScope } from '../../rbac/match';
import { BUILT_IN, type Check } from '../check';
import { reachOf } from '../reach';

const concern = {
  title: 'Open to callers without credentials',
  consequence: 'Anyone who can reach the API server has these rights, unless it runs with anonymous requests off.',
  fix: 'Remove the anonymous subject from the binding, and name who needs the access.',
};

const isHarmless = ({ resources = [], nonResourceURLs = [] }: Rule): boolean =>
  resources.every((name) => /review|oauth|webhooks/.test(name)) &&
  nonResourceURLs.every((url) =>
    /^\/(healthz|livez|readyz|version|\.well-known|api|oapi|osapi|openapi|swagger|$)/.test(url),
  );

export const anonymousAccess: Check = {
  id: 'anonymous-access',
  needs: [],
  *find(cluster) {
    for (const { subject, binding, rules, namespace } of allAssignments(cluster)) {
      if (!isAnonymous(subject)) continue;
      const { words, isSensitive } = reachOf(rules);
      // Anyone can add a subject to a built-in binding, so only the harmless ones fold.
      const isStock = isBuiltIn(binding) && rules.length > 0 && rules.every(isHarmless);
      yield {
        concern,
        severity: isSensitive ? 'critical' : 'high',
        objects: [refOf(binding), subject],
        key: subject.name,
        evidence: `It gives ${subject.name} ${describeRef(roleRefOf(binding))} ${describeScope(namespace)}: ${words}.`,
        folded: isStock ? BUILT_IN : undefined,
      };
    }
  },
};
