import { dequal } from 'dequal/lite';
import { workloadViolations } from '../../../advice/evaluateWorkload';
import { adviceFor, allAdvice, type NamespaceAdvice } from '../../../advice/namespaceAdvice';
import type { Cluster } from '../../../apiserver/cluster';
import { admitNextPod } from '../../../apiserver/nextPod';
import { unique } from '../../../model/collections';
import { deriveEach } from '../../../model/derive';
import { accountNameOf } from '../../../model/pod';
import { describeRef, refKey } from '../../../model/ref';
import type { Steps } from '../../../model/steps';
import { account } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { podSecurity } from '../../../plugins/podSecurity/admission';
import { describeFound } from '../../../plugins/podSecurity/evaluatePod';
import { adminPathsBySubject, type Path } from '../../paths/search/search';
import type { ChangeCheck, Finding, FindingRule } from '../check';
import { describeSteps } from './newAdmin';

const PRIVILEGED: FindingRule = {
  id: 'change/privileged-workload',
  title: 'Newly privileged workload',
  consequence: 'Anyone who breaks into it can take over its node, and everything that runs there.',
  fix: 'Drop the setting, or accept the risk.',
};

const AS_ADMIN: FindingRule = {
  id: 'change/admin-workload',
  title: 'New workload that runs as an admin',
  consequence: 'Anyone who breaks into it can take over the whole cluster.',
  fix: 'Give it a service account of its own, with only the rights that it needs.',
};

const REFUSED: FindingRule = {
  id: 'change/refused-workload',
  title: 'Newly refused workload',
  consequence: 'Its controller cannot create pods, so those that still run are not replaced.',
  fix: 'Change the pod template so that it is admitted, or undo the change that blocks it.',
};

const activeIn = (cluster: Cluster, { name, minor, workloads: { results } }: NamespaceAdvice) =>
  results
    .filter(({ workload }) => !workload.finished)
    .map(({ workload, level }) => ({
      cluster,
      workload,
      level,
      minor,
      account: account(name, accountNameOf(workload.template ?? workload.pods[0] ?? {})),
    }));

type Active = ReturnType<typeof activeIn>[number];

/** What baseline forbids in it, as "hostPID: true". */
const privilegesOf = ({ cluster, workload, level, minor }: Active): string[] =>
  level === 'privileged'
    ? unique(
        workloadViolations(cluster, workload, 'baseline', minor).flatMap(({ field, found }) =>
          [found].flat().map(
            (each) =>
              `${field
                .split('.')
                .at(-1)
                ?.replace(/\[\d+\]/, '')}: ${describeFound(each)}`,
          ),
        ),
      )
    : [];

const refusalOf = ({ cluster, workload }: Active) =>
  Object.values(admitNextPod(cluster, workload)).find(({ outcome }) => outcome === 'no');

/** Finds what a workload of one namespace was before. One that was only renamed is no news. */
function formerAmong(old: Active[], now: Active[]): (active: Active) => Active | undefined {
  const keyOf = ({ workload }: Active) => refKey(workload.ref);
  const [earlier, staying] = [new Map(old.map((each) => [keyOf(each), each])), new Set(now.map(keyOf))];
  const gone = old.filter((each) => !staying.has(keyOf(each)));
  return (active) =>
    earlier.get(keyOf(active)) ?? gone.find((each) => dequal(each.workload.template, active.workload.template));
}

function* findingsOn(active: Active, former: Active | undefined, paths: Map<string, Path>): Iterable<Finding> {
  const { workload, level } = active;
  const about = { severity: 'high' as const, objects: [workload.ref] };
  const privileges = privilegesOf(active);
  const had = former && privileges.length ? privilegesOf(former) : [];
  const fresh = privileges.filter((each) => !had.includes(each));
  if (fresh.length)
    yield {
      rule: PRIVILEGED,
      ...about,
      facts: privileges,
      evidence: `${former ? 'It now has' : 'It is new, and has'} ${listed(fresh, 4)}.`,
    };
  const steps = active.workload.isStatic ? undefined : paths.get(refKey(active.account))?.steps;
  if (steps && !dequal(former?.account, active.account))
    yield {
      rule: AS_ADMIN,
      ...about,
      severity: steps.length > 1 ? 'medium' : 'high',
      facts: [refKey(active.account)],
      evidence: `It runs as ${describeRef(active.account)}, which ${steps.length ? `can become cluster-admin: ${describeSteps(steps)}` : 'is cluster-admin'}.`,
    };
  const refusal = refusalOf(active);
  if (refusal && !(former && refusalOf(former)?.by === refusal.by))
    yield {
      rule: REFUSED,
      ...about,
      facts: refusal.by === podSecurity ? [level] : [],
      causes: [`refused ${refKey(workload.ref)}`],
      evidence: `${refusal.by.title} refuses its next pod: ${refusal.why}.`,
    };
}

/** Remembered by namespace, since a what-if leaves most of them as they are. */
const isUneventful = deriveEach((cluster: Cluster, name: string) =>
  activeIn(cluster, adviceFor(cluster, name)).every((each) => each.level !== 'privileged' && !refusalOf(each)),
);

function changed(before: Cluster, after: Cluster, steps: Steps): Finding[] {
  const earlier = steps.once(() => new Map(allAdvice(before).map((each) => [each.name, each])));
  const [all, paths] = [allAdvice(after), adminPathsBySubject(after)];
  const findingsIn = (advice: NamespaceAdvice) => {
    const old = earlier.get(advice.name);
    if (old === advice && isUneventful(after, advice.name)) return [];
    const now = activeIn(after, advice);
    const formerOf = formerAmong(old ? activeIn(before, old) : [], now);
    return now.flatMap((active) => [...findingsOn(active, formerOf(active), paths)]);
  };
  return steps.map(all, findingsIn).flat();
}

export const changedWorkloads: ChangeCheck = { id: 'workload-change', worst: 'high', compare: changed };
