import { cached, unique } from '../../model/collections';
import { CONTAINER_LISTS } from '../../model/pod';
import type { Workload } from '../workloads/workloads';
import type { WorkloadViolation } from './evaluateWorkload';

type Tree = Record<string, unknown>;

export type Remedy = { patch: Tree; needsRecreating: boolean } | { obstacles: string[] };

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null && !Array.isArray(value);

function merge(target: Tree, source: Tree): void {
  for (const [key, value] of Object.entries(source)) {
    const existing = target[key];
    if (isTree(existing) && isTree(value)) merge(existing, value);
    else target[key] = structuredClone(value);
  }
}

function obstacleOf({ owner, fix, check }: WorkloadViolation, { template }: Workload): string | undefined {
  if (!fix) return check.reason;
  if (!owner?.list) return undefined;
  const name = owner.container?.name;
  if (owner.list === 'ephemeralContainers') return `ephemeral container ${name}`;
  const isInTemplate = !template || template.spec?.[owner.list]?.some((container) => container.name === name);
  return isInTemplate ? undefined : `container ${name}, which is not in the template`;
}

/** A strategic merge patch of securityContexts that ends the violations, or what no such patch can end. */
export function remedyFor(workload: Workload, violations: WorkloadViolation[]): Remedy {
  const obstacles = unique(violations.flatMap((violation) => obstacleOf(violation, workload) ?? []));
  if (obstacles.length) return { obstacles };
  const spec: Tree = {};
  for (const { owner, fix = {} } of violations) if (!owner?.list) merge(spec, { securityContext: fix });
  for (const list of CONTAINER_LISTS) {
    const containers = new Map<string | undefined, Tree>();
    for (const { owner, fix } of violations) {
      const name = owner?.container?.name;
      if (owner?.list === list)
        merge(
          cached(containers, name, () => ({ name })),
          { securityContext: fix },
        );
    }
    if (containers.size) spec[list] = [...containers.values()];
  }
  const { kind } = workload.ref;
  const inTemplate = { spec: { template: { spec } } };
  const patch = kind === 'Pod' ? { spec } : kind === 'CronJob' ? { spec: { jobTemplate: inTemplate } } : inTemplate;
  return { patch, needsRecreating: kind === 'Pod' || kind === 'Job' };
}
