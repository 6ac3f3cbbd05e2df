import type { Workload } from '../../apiserver/workloads';
import { refOf } from '../../model/ref';
import { listed } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { attemptWith, fittingSccs } from '../../plugins/openshift/admission/admit';
import { whyRefused } from '../../plugins/openshift/admission/explain';
import type { Admission } from '../../plugins/openshift/admission/workloadAdmission';
import { runningSccs } from '../../plugins/openshift/admission/workloadAdmission';
import { levelOfPod } from '../../plugins/podSecurity/evaluatePod';
import type { SccAdmissionJson } from './json';

/** The SCC that a workload's next pod gets. */
export function admissionCell(workload: Workload, admission: Admission): Cell {
  if (admission.state === 'refused')
    return { text: 'refused', tone: workload.finished ? 'muted' : 'bad', sub: whyRefused(admission) };
  const observed = admission.state === 'unknown' ? runningSccs(workload) : [];
  if (admission.state === 'unknown' && observed.length)
    return {
      text: `${listed(observed)}, as observed`,
      sub: `Its running pods have this SCC. The next pod’s SCC is unknown: ${admission.why}`,
    };
  if (admission.state !== 'admitted')
    return { text: admission.state, tone: admission.state === 'skipped' ? 'warn' : 'unknown', sub: admission.why };
  const { name } = admission.scc.metadata;
  const others = runningSccs(workload).filter((each) => each !== name);
  return {
    ...nameCell(refOf(admission.scc)),
    sub: others.length ? `its running pods have ${listed(others, others.length)}` : undefined,
  };
}

export function admissionJson(admission: Admission | undefined, minor: number): SccAdmissionJson | null {
  if (admission?.state !== 'admitted' && admission?.state !== 'refused') return null;
  const fits = admission.request ? fittingSccs(admission.request).map(({ metadata }) => metadata.name) : [];
  return admission.state === 'admitted'
    ? {
        scc: admission.scc.metadata.name,
        level: levelOfPod(attemptWith(admission.request, admission.scc).pod, minor),
        fits,
      }
    : { scc: null, level: null, fits };
}
