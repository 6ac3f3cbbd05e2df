import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { groupBy, unique } from '../../model/collections';
import { deriveIndex } from '../../model/derive';
import { type Attempt, HOST_FORMS, OTHER_HOST_FORMS } from '../../model/judgements';
import { ref } from '../../model/ref';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { guardsAgainst, isRefusal } from '../../plugins/admissionPolicy/guards';
import { boundPolicies } from '../../plugins/admissionPolicy/judge';
import { policyIn } from '../../plugins/podSecurity/policy';

const WORDS = { privilegedInit: 'a privileged init container', sysAdmin: 'the capability SYS_ADMIN' };

/** Where only a policy keeps pods off the host, says that it was counted, and what it leaves open all the same. */
export const policyWarnings = deriveIndex((cluster: Cluster): Warning[] => {
  const guarded = (boundPolicies(cluster).length ? namespaceNames(cluster) : []).flatMap((name) => {
    const refusing = (attempt: Attempt) => guardsAgainst(cluster, attempt, ref('Namespace', name)).filter(isRefusal);
    const { level = 'privileged' } = policyIn(cluster, name).enforce;
    if (level !== 'privileged' || !HOST_FORMS.every((each) => refusing(each).length)) return [];
    const policies = listed(unique(HOST_FORMS.flatMap(refusing).map(({ by }) => by.name)));
    const open = OTHER_HOST_FORMS.filter((each) => !refusing(each).length).map((each) => WORDS[each]);
    return { name, policies, open: listed(open, 2, 'or') };
  });
  return Array.from(
    groupBy(guarded, ({ open }) => open),
    ([open, same]) => {
      const counted = `Pods with host access are not counted as a path in ${listed(same.map(({ name }) => name))}, where ValidatingAdmissionPolicy ${listed(unique(same.map(({ policies }) => policies)), 2)} refuses privileged containers, hostPID and hostPath volumes.`;
      return { text: open ? `${counted} It may still allow ${open}, which also gives root on a node.` : counted };
    },
  );
});
