import { workloadViolations } from '../../advice/evaluateWorkload';
import type { QueryContext } from '../../answers/context';
import { workloadNotFound } from '../../answers/context';
import {
  choice,
  hideParams,
  listOf,
  nameParam,
  objectRef,
  pssVersion,
  textParam,
  type ValuesOf,
} from '../../answers/params';
import { workloadAt } from '../../apiserver/workloads';
import { queryOf } from '../../formats/links';
import type { Fix } from '../../model/changeSet';
import { InputError } from '../../model/errors';
import type { Level } from '../../model/level';
import { LEVELS } from '../../model/level';
import type { Ref } from '../../model/ref';
import { describeRef } from '../../model/ref';
import { policyIn, servedMinor } from '../../plugins/podSecurity/policy';
import { ROLE_PARAMS } from '../deployer/params';
import type { ReportedFinding } from '../findings/check';
import { admissionFixes } from '../openshift/remedies/waysOut';
import { restrictFixes } from '../openshift/restrict';
import { levelFixes } from '../podSecurity/levelPreview';
import { plan } from '../podSecurity/plan';
import { AS_PARAM } from '../usage/caller';
import { refusalFixes } from '../usage/refusals';
import { requireCaller, smallerRoleFixes } from '../usage/smallerRole';
import { deployerAim } from './deployerAim';
import { findingFixes, findingsNamed } from './findingFixes';
import type { Checked } from './trial';

const paramsIn = (query: string) => Object.fromEntries(new URLSearchParams(query));

/** Each but the level and the version names one thing that a change set can be for. With none, it is the what-if itself. */
export const AIM_PARAMS = {
  /** Ids come from answers, so under hidden names they hold stand-ins already. */
  findings: listOf('\n', (id) => id),
  workload: objectRef,
  level: choice(LEVELS, 'level'),
  version: pssVersion,
  restrict: nameParam,
  as: AS_PARAM,
  refusal: textParam((id) => id),
  deployer: textParam((query, hiding) => queryOf(hideParams(ROLE_PARAMS, paramsIn(query), hiding))),
  plan: textParam((query, hiding) => queryOf(hideParams(plan.params, paramsIn(query), hiding))),
};

/** What a change set is meant to bring about, and the ways to do that. */
export interface Aim {
  fixes: Fix[];
  /** Says why, where there are none. */
  otherwise: string;
  findings?: ReportedFinding[];
  /** Its next pod should be admitted, and pass `level`. */
  workload?: Ref;
  level?: { level: Level; minor: number };
  isWhatIf?: true;
  /** What trying its one fix showed of the aim itself. */
  checks?: Checked[];
  /** It prepares the real cluster for the what-if, and so does not build on it. */
  precedesWhatIf?: true;
}

function workloadAim(
  { cluster }: QueryContext,
  target: Ref,
  level: Level | undefined,
  version: number | undefined,
): Aim {
  const workload = workloadAt(cluster, target);
  if (!workload) throw workloadNotFound(cluster, target);
  const name = describeRef(target);
  if (!level && cluster.hasSccs)
    return {
      fixes: admissionFixes(cluster, workload),
      otherwise: `SCC admission does not refuse ${name}, so there is nothing to fix.`,
      workload: target,
    };
  const policy = policyIn(cluster, target.namespace ?? '');
  const wanted = {
    level: level ?? policy.enforce.level ?? 'restricted',
    minor: servedMinor(cluster, version ?? policy.minor),
  };
  const isPassing = !workloadViolations(cluster, workload, wanted.level, wanted.minor).length;
  return {
    fixes: levelFixes(cluster, workload, wanted.level, wanted.minor),
    otherwise: isPassing
      ? `${name} already passes ${wanted.level}.`
      : `No securityContext patch makes ${name} pass ${wanted.level}.`,
    workload: target,
    level: wanted,
  };
}

export function aimOf(context: QueryContext, params: ValuesOf<typeof AIM_PARAMS>): Aim {
  const { cluster, whatIf } = context;
  const { workload, restrict, as, refusal } = params;
  if (params.findings.length) {
    const findings = findingsNamed(context, params.findings);
    const otherwise = findings[0]
      ? `There is no automatic fix for this. ${findings[0].rule.fix}`
      : 'This finding is not there any more.';
    return { fixes: findingFixes(context, findings), otherwise, findings };
  }
  if (workload) return workloadAim(context, workload, params.level, params.version);
  if (restrict)
    return { fixes: restrictFixes(cluster, restrict), otherwise: `There is no change to suggest for ${restrict}.` };
  if (refusal) return { fixes: refusalFixes(cluster, refusal), otherwise: 'This request needs no further RBAC rule.' };
  if (as)
    return {
      fixes: smallerRoleFixes(cluster, requireCaller(context, as)),
      otherwise: `The audit log shows that ${as} needs all its rights, so there is no smaller role.`,
    };
  if (params.deployer) return deployerAim(context, paramsIn(params.deployer));
  if (params.plan !== undefined) {
    const { title, ...changes } = plan(context, paramsIn(params.plan)).changes();
    return { fixes: [{ id: 'plan', title, make: () => changes }], otherwise: '' };
  }
  if (!whatIf) throw new InputError('There is no what-if.');
  return {
    fixes: [{ id: 'what-if', title: 'Make this change', make: () => whatIf.changes }],
    otherwise: '',
    isWhatIf: true,
  };
}
