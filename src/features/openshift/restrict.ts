import type { WorkloadResult } from '../../advice/evaluateWorkload';
import { adviceFor, describeSccGrant } from '../../advice/namespaceAdvice';
import { describePatch } from '../../advice/workloadEdits';
import { captionOf, requireNamespace } from '../../answers/context';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { wakeCommands } from '../../answers/wakeSyncer';
import type { Cluster } from '../../apiserver/cluster';
import { describeWorkload } from '../../apiserver/workloads';
import type { Fix } from '../../model/changeSet';
import { InputError } from '../../model/errors';
import { describeRef, refOf } from '../../model/ref';
import { count } from '../../model/text';
import type { Cell, Section } from '../../model/view';
import { levelTone, linkTo, workloadLink } from '../../model/view';
import { givesOnlySccs, holderOf } from '../../plugins/openshift/grants';
import { sccLevel } from '../../plugins/openshift/level';
import { admissionCell } from './cells';
import type { RestrictPlan } from './remedies/restrictPlan';
import { restrictPlan } from './remedies/restrictPlan';
import type { SccStep } from './remedies/steps';
import { changesOf } from './remedies/steps';

interface Stage {
  title: string;
  text: string;
  steps: SccStep[];
}

/** A restart goes with the stage that calls for it. */
function stagesOf({ changes }: RestrictPlan): Stage[] {
  const firstRevoke = changes.findIndex(({ type }) => type === 'revoke');
  const isLate = (step: SccStep) => firstRevoke >= 0 && changes.indexOf(step) > firstRevoke;
  const of = (...types: SccStep['type'][]) => changes.filter(({ type }) => types.includes(type));
  return [
    {
      title: 'Add missing accounts and grants',
      text: 'Any SCC that is granted here is restricted too, and fits the pods as they are.',
      steps: [...of('account', 'grant'), ...of('restart').filter((step) => !isLate(step))],
    },
    {
      title: 'Patch workloads',
      text: 'Most controllers then restart their pods. Test that the applications still work with these settings.',
      steps: of('patch'),
    },
    {
      title: 'Remove grants',
      text: 'Other subjects keep their grants. Workloads whose SCC changes are restarted: they get another user id, and an image that needs root will fail.',
      steps: [...of('revoke'), ...of('restart').filter(isLate)],
    },
    { title: 'Set the labels', text: 'Warn, audit and enforce all become restricted.', steps: of('label') },
  ].filter(({ steps }) => steps.length);
}

/** All of the way first, and then its earlier stages by themselves, for whoever goes a step at a time. */
export function restrictFixes(cluster: Cluster, name: string): Fix[] {
  const plan = planFor(cluster, name);
  const stages = stagesOf(plan);
  const whole = plan.blockers.length
    ? `Make the changes that are possible now in ${name}`
    : `Take ${name} to restricted`;
  return stages.map((_, index) => {
    const amount = index || stages.length;
    const some = stages.slice(0, amount);
    return {
      id: `steps-${amount}`,
      title: index ? `Only ${amount > 1 ? `steps 1 to ${amount}` : 'step 1'} of taking ${name} to restricted` : whole,
      make: () =>
        changesOf(
          cluster,
          some.flatMap(({ steps }) => steps),
        ),
    };
  });
}

function planFor(cluster: Cluster, name: string): RestrictPlan {
  requireNamespace(cluster, name);
  if (!cluster.hasSccs)
    throw new InputError(
      'This cluster has no SCCs. See the namespace’s page for its patches, and the Label plan for its labels.',
    );
  return restrictPlan(cluster, name, adviceFor(cluster, name).minor);
}

function stepCell(step: SccStep): Cell {
  if (step.type === 'patch' || step.type === 'restart') {
    const sub = step.type === 'patch' ? describePatch(step.patch) : 'restart it';
    return { text: describeWorkload(step.workload), sub, link: workloadLink(step.workload.ref) };
  }
  if (step.type === 'revoke')
    return {
      text: describeSccGrant(step.grant),
      sub: `for ${describeRef(step.grant.subject)}${givesOnlySccs(step.grant) ? '' : ', which keeps the same role without SCCs'}`,
      link: linkTo(refOf(holderOf(step.grant))),
      mentions: [step.grant.subject],
    };
  if (step.type === 'label')
    return {
      text: 'Or use the Label plan to warn first and enforce later',
      link: { path: '/plan', params: { names: step.namespace, level: step.level } },
    };
  if (step.type === 'account')
    return { text: describeRef(step.account), sub: 'create it, because no pod starts without it' };
  return {
    text: `SCC ${step.scc.metadata.name}`,
    mentions: step.type === 'grant' ? [refOf(step.scc), step.account] : undefined,
    sub: step.type === 'grant' ? `for ${describeRef(step.account)}` : undefined,
  };
}

function stepSections(cluster: Cluster, name: string, plan: RestrictPlan): Section[] {
  const { changes, blockers, isLeftToSyncer } = plan;
  // Where no grant is left to remove, an earlier edit of an SCC may still await the syncer.
  const due = isLeftToSyncer && !changes.some(({ type }) => type === 'revoke') ? wakeCommands(cluster, name) : [];
  const steps = stagesOf(plan).map(
    ({ title, text, steps: own }, index): Section => ({
      title: `${index + 1}. ${title}`,
      text,
      items: own.map(stepCell),
    }),
  );
  const blocked: Section = {
    title: 'What blocks it',
    verdict: { text: 'cannot reach restricted', tone: 'bad' },
    text: 'Until these are resolved, no grant is removed and no label is set.',
    items: blockers.map(({ about, why }) => ({ text: `${describeRef(about)} ${why}.`, mentions: [about] })),
  };
  if (blockers.length) return [blocked, ...steps];
  if (!steps.length && !due.length)
    return [
      {
        title: 'Nothing to do',
        verdict: { text: 'restricted', tone: 'good' },
        text: 'Its accounts may use only restricted SCCs, and those admit every workload.',
      },
    ];
  const labels = {
    title: `${steps.length + 1}. Labels`,
    text: `OpenShift’s label syncer manages the enforce label here. It sets restricted once no more permissive SCC is granted.${due.length ? ' It does not notice an edit to an SCC, so the commands annotate the namespace for a moment.' : ''}`,
    code: due.join('\n') || undefined,
  };
  return isLeftToSyncer ? [...steps, labels] : steps;
}

function headlineOf(name: string, { changes, blockers }: RestrictPlan, steps: Section[]): string {
  if (blockers.length)
    return `${name} cannot be restricted yet: ${count(blockers.length, 'problem blocks', 'problems block')} it`;
  return changes.length || steps.some(({ code }) => code)
    ? `${name} reaches restricted in ${count(steps.length, 'step')}`
    : `${name} needs no change to be restricted`;
}

/** The steps that take an OpenShift namespace to restricted. */
export const restrict = defineQuestion({
  params: { name: nameParam },
  answer(context, { name = '' }) {
    const { cluster } = context;
    const plan = planFor(cluster, name);
    const after = ({ workload }: WorkloadResult): Cell => {
      const scc = plan.outcomes.find((each) => each.workload === workload)?.scc;
      return scc
        ? { text: scc.metadata.name, tone: levelTone(sccLevel(scc).level), link: linkTo(refOf(scc)) }
        : { text: 'blocked', tone: 'bad' };
    };
    const sections = stepSections(cluster, name, plan);
    return {
      caption: captionOf(context, headlineOf(name, plan, sections)),
      hasFixes: plan.changes.length > 0,
      sections,
      table: new Table(
        'Workloads',
        adviceFor(cluster, name).workloads.results.filter(({ workload }) => !workload.finished),
        [
          {
            id: 'workload',
            title: 'Workload',
            cell: ({ workload: { ref } }) => ({ text: ref.name, sub: ref.kind, link: workloadLink(ref) }),
          },
          {
            id: 'now',
            title: 'SCC now',
            cell: ({ workload, admission }) => (admission ? admissionCell(workload, admission) : ''),
          },
          { id: 'after', title: 'SCC after these steps', cell: after },
        ],
      ),
    };
  },
});
