import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { type Workload, workloadsIn } from '../../apiserver/workloads';
import { after } from '../../model/text';
import type { Target } from './refusal';

const RANDOM = '[bcdfghjklmnpqrstvwxz2456789]';
/** What controllers add to a workload's name: a revision's hash or a number, and five random letters. */
const ADDED = new RegExp(`^(?:(?:[a-z]*\\d[a-z\\d]*|${RANDOM}{6,10})-(?:[a-z\\d]{5}|deploy)?|${RANDOM}{5})?$`);
/** The server cuts the start of a generated name to this length. */
const LONGEST_STEM = 58;

function makes({ ref: { kind, name }, pods }: Workload, pod: string): boolean {
  if (kind === 'Pod') return pod === name || pod === name.slice(0, -5);
  if (pods.some(({ metadata }) => metadata.name === pod)) return true;
  if (pod.length >= LONGEST_STEM && name.startsWith(pod.slice(0, LONGEST_STEM))) return true;
  const added = after(`${pod} `, `${name}-`)?.trimEnd();
  if (added === undefined) return false;
  return kind === 'StatefulSet' ? /^\d*$/.test(added) : ADDED.test(added) || pod.length >= LONGEST_STEM;
}

export const containersOf = ({ template }: Workload): string[] =>
  [...(template?.spec?.initContainers ?? []), ...(template?.spec?.containers ?? [])].map(({ name = '' }) => name);

interface Clues {
  target?: Target;
  namespace?: string;
  containers?: string[];
}

/** The workloads that a message can be about. A refused pod was never stored, so its name has to lead to its owner. */
export function workloadsMeant(cluster: Cluster, { target, namespace, containers = [] }: Clues): Workload[] {
  if (target ? !target.kind : !containers.length) return [];
  const all = (namespace ? [namespace] : namespaceNames(cluster)).flatMap((name) => workloadsIn(cluster, name));
  if (!target) return all.filter((each) => containers.every((name) => containersOf(each).includes(name)));
  if (target.kind !== 'Pod') return all.filter(({ ref }) => ref.kind === target.kind && ref.name === target.name);
  const makers = all.filter((each) => makes(each, target.name));
  const longest = Math.max(0, ...makers.map(({ ref }) => ref.name.length));
  return makers.filter(({ ref }) => ref.name.length === longest);
}
