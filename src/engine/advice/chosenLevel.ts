import { isLooser, type Level } from '../../model/level';
import type { Cluster } from '../cluster';
import { failing } from '../psa/judge';
import { type NamespaceAdvice, nameWorkloads } from './namespaceAdvice';
import { doubtAbout, workloadLevel } from './workloadLevel';

/** The advice for a level or version that the user chose. It is doubted wherever that may reject a pod. */
export function withChoice(
  cluster: Cluster,
  advice: NamespaceAdvice,
  chosen: Level | undefined,
  minor = advice.minor,
): NamespaceAdvice {
  const level = chosen ?? advice.suggested;
  if (!level || (level === advice.suggested && minor === advice.minor)) return advice;
  const workloads = workloadLevel(cluster, advice.name, minor);
  const rejected = failing(workloads.judged, level);
  const allowed = advice.sccs?.admission.level;
  function doubt(target: Level): string | undefined {
    if (target === 'privileged') return undefined;
    if (rejected.length) return `${target} would reject ${nameWorkloads(rejected)}`;
    if (!workloads.level) return 'its workloads were not read';
    return allowed && isLooser(allowed, target)
      ? `its SCCs allow ${allowed} pods`
      : doubtAbout(cluster, advice.name, workloads.judged);
  }
  const reason = `Your choice; the suggestion is ${advice.suggested ?? 'unknown'} at v1.${advice.minor}.`;
  return {
    ...advice,
    suggested: level,
    minor,
    workloads,
    status: 'change',
    reason,
    doubt: doubt(level),
    rejectedBySuggestion: rejected,
  };
}
