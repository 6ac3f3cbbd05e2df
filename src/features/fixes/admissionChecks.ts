import { evaluateWorkload } from '../../advice/evaluateWorkload';
import { putBackWarnings } from '../../answers/putBack';
import { isAdmitted } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { admitNextPod } from '../../apiserver/nextPod';
import type { Workload } from '../../apiserver/workloads';
import { lacksAccount, workloadAt, workloadsIn } from '../../apiserver/workloads';
import type { Edit } from '../../model/changeSet';
import { allEditsOf, editedObject } from '../../model/changeSet';
import { groupBy, present } from '../../model/collections';
import { consult } from '../../model/gaps';
import { RBAC_KINDS } from '../../model/kinds';
import { isLooser } from '../../model/level';
import { describeRef, isSameRef, refOf } from '../../model/ref';
import { holdsFields } from '../../model/snapshot';
import { stepwise } from '../../model/steps';
import { count } from '../../model/text';
import { judgementsOfApply } from '../../plugins/admissionPolicy/judge';
import { describeRefusal, verdictOf, whyDoubted } from '../../plugins/admissionPolicy/verdict';
import { admissionOf } from '../../plugins/openshift/admission/workloadAdmission';
import { policyIn } from '../../plugins/podSecurity/policy';
import { refusalOfChange } from '../../whatIf/apply';
import { namespacesTouched } from '../../whatIf/applyChanges';
import { type Checked, claim, type Trial } from './trial';

function nextPodIn(cluster: Cluster, workload: Workload) {
  const verdicts = admitNextPod(cluster, workload);
  const admission = admissionOf(cluster, workload);
  const missing = lacksAccount(cluster, workload) ? 'its service account does not exist' : undefined;
  const outcome = missing ? 'no' : isAdmitted(verdicts);
  return {
    outcome,
    why: missing ?? Object.values(verdicts).find((each) => each.outcome === outcome)?.why,
    scc: admission?.state === 'admitted' ? admission.scc.metadata.name : undefined,
  };
}

/** Rights bear on admission only where there are SCCs. */
const bearsOnPods = (cluster: Cluster, edit: Edit) => cluster.hasSccs || !RBAC_KINDS.includes(editedObject(edit).kind);

function aimCheck({ after, aim: { workload: target, level } }: Trial): Checked[] {
  const workload = target && workloadAt(after, target);
  if (!workload) return [];
  const { outcome, why, scc } = nextPodIn(after, workload);
  const name = describeRef(workload.ref);
  const passes = level && !isLooser(evaluateWorkload(after, { ...workload, pods: [] }, level.minor).level, level.level);
  const words = {
    yes: `is admitted${scc ? `, under SCC ${scc}` : ''}`,
    no: `is refused: ${why}`,
    unknown: `may be refused: ${why}`,
  };
  return [
    ...(level
      ? [
          {
            about: 'aim' as const,
            tone: passes ? ('good' as const) : ('bad' as const),
            text: `${name} ${passes ? 'passes' : 'still fails'} ${level.level}.`,
          },
        ]
      : []),
    {
      about: 'aim',
      tone: ({ yes: 'good', no: 'bad', unknown: 'unknown' } as const)[outcome],
      text: `${level ? 'Its next pod' : `The next pod of ${name}`} ${words[outcome]}.`,
    },
  ];
}

const comparing = stepwise();

export function workloadChecks(trial: Trial): Checked[] {
  const { before, after, changes, aim } = trial;
  const edits = allEditsOf(changes).filter((edit) => bearsOnPods(after, edit));
  const movesIn = (namespace: string) =>
    workloadsIn(after, namespace).flatMap((workload) => {
      const old = workloadAt(before, workload.ref);
      if (!old || workload.finished || (aim.workload && isSameRef(workload.ref, aim.workload))) return [];
      return { name: describeRef(workload.ref), was: nextPodIn(before, old), is: nextPodIn(after, workload) };
    });
  const { value: moves, gaps } = consult(() =>
    comparing(trial, undefined, (steps) =>
      steps.map(edits.length ? namespacesTouched(after, edits) : [], movesIn),
    ).flat(),
  );
  const telling = (
    tone: Checked['tone'],
    what: string,
    line: (move: (typeof moves)[number]) => string | false,
  ): Checked[] => {
    const lines = moves.map(line).filter(present);
    return lines.length
      ? [{ about: 'workloads', tone, text: `${count(lines.length, 'workload')} ${what}.`, lines }]
      : [];
  };
  const other = aim.workload ? 'other ' : '';
  const harm = [
    ...telling(
      'bad',
      'could no longer create pods',
      ({ name, was, is }) => is.outcome === 'no' && was.outcome !== 'no' && `${name}: ${is.why}`,
    ),
    ...telling(
      'unknown',
      'might no longer be able to create pods',
      ({ name, was, is }) => is.outcome === 'unknown' && is.why !== was.why && `${name}: ${is.why}`,
    ),
  ];
  return [
    ...aimCheck(trial),
    ...(harm.length
      ? harm
      : [
          claim(
            'workloads',
            gaps,
            `No ${other}workload is stopped from creating pods`,
            `No ${other}workload was found that this stops from creating pods`,
          ),
        ]),
    ...telling(
      'good',
      'could create pods again',
      ({ name, was, is }) => is.outcome === 'yes' && was.outcome === 'no' && name,
    ),
    ...telling(
      'warn',
      'would move to another SCC',
      ({ name, was, is }) =>
        Boolean(was.scc && is.scc) && was.scc !== is.scc && `${name}: from ${was.scc} to ${is.scc}`,
    ),
  ];
}

export function labelChecks({ before, after, changes }: Trial): Checked[] {
  const edits = allEditsOf(changes).filter((edit) => bearsOnPods(after, edit));
  const moves = (edits.length ? namespacesTouched(after, edits) : []).flatMap((name) => {
    const [from, to] = [before, after].map((cluster) => policyIn(cluster, name).enforce.level);
    return from === to
      ? []
      : {
          isLooser: isLooser(to ?? 'privileged', from ?? 'restricted'),
          line: `${name}: from ${from ?? 'no label'} to ${to ?? 'no label'}`,
        };
  });
  return Array.from(
    groupBy(moves, (each) => each.isLooser),
    ([loosens, same]) => ({
      about: 'labels',
      tone: loosens ? 'warn' : 'good',
      text: `Pod Security would enforce a ${loosens ? 'looser' : 'stricter'} level in ${count(same.length, 'namespace')}.`,
      lines: same.map(({ line }) => line),
    }),
  );
}

/** What the server or a controller has against the edits themselves. */
export function serverChecks({ before, changes: { edits, manual = [] } }: Trial): Checked[] {
  const isManifests = before.snapshot.source.type === 'manifests';
  const objections = edits.flatMap(({ before: stored, after: result }): Checked[] => {
    if (!result) return [];
    const { refusals, doubts } = verdictOf(judgementsOfApply(before, result, stored));
    const [name, cause] = [
      describeRef(refOf(result)),
      (!isManifests && refusalOfChange(stored, result)) || refusals.map(describeRefusal).join('; '),
    ];
    if (cause) return [{ about: 'server', tone: 'bad', text: `The API server refuses the edit of ${name}: ${cause}.` }];
    return doubts.map((each) => ({
      about: 'server',
      tone: 'unknown',
      text: `${describeRef(each.by)} may refuse the edit of ${name}, as ${whyDoubted(each)}.`,
    }));
  });
  const isUntold = edits.some((edit) => edit.before) && !holdsFields(before.snapshot, 'managers');
  const assumed = manual.filter(({ isPending }) => !isPending);
  const others: (Checked | false)[] = [
    isUntold && {
      about: 'managers',
      tone: 'unknown',
      text: 'This snapshot does not record whether Helm, Argo CD, Flux or an operator would undo the change.',
    },
    assumed.length > 0 && {
      about: 'manual',
      tone: 'warn',
      text: `These checks assume that you also do ${count(assumed.length, 'step')} by hand.`,
    },
    assumed.length < manual.length && {
      about: 'manual',
      tone: 'warn',
      text: `These checks cover only the commands, and leave out ${count(manual.length - assumed.length, 'step')} to do by hand.`,
    },
  ];
  return [
    ...objections,
    ...putBackWarnings(edits).map((text): Checked => ({ about: 'managers', tone: 'warn', text })),
    ...others.filter(present),
  ];
}
