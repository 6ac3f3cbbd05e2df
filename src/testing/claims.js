import { fingerprint } from '../features/findings/acceptance';
import { judged } from '../features/findings/judged';
import { GOALS } from '../features/paths/search/goals';
import { pathsTo } from '../features/paths/search/search';
import { QUESTIONS } from '../features/questions';
import { refKey } from '../model/ref';
import { excerptOf } from '../workspace/excerpt';

/** What the first results say that a cluster has: findings, paths to each goal, and readers of Secrets. */
export function claimsOf(context) {
  const named = (what, all) => all.map(({ subject }) => `${what}: ${refKey(subject)}`);
  const secrets = { verb: 'get', resource: 'secrets' };
  return [
    ...judged(context)
      .findings.filter(({ suppressed }) => !suppressed)
      .map(fingerprint),
    ...Object.keys(GOALS).flatMap((goal) => named(goal, pathsTo(context.cluster, goal))),
    ...['whoCan', 'paths'].flatMap((name) => named(name, QUESTIONS[name](context, secrets).json().subjects)),
  ];
}

/** However small the cluster is. */
export const excerptWith = (context, namespaces) => excerptOf(context, { namespaces, objects: 600, leastSaving: 0 });
