import { firstOf } from '../../../model/collections';
import type { SecurityContext } from '../../../model/pod';
import { podParts } from '../../podSecurity/check';
import { HIGHEST_ID } from './allocation';
import { escalatingField } from './strategies/privileges';
import { invalidDefaultProfile } from './strategies/seccomp';
import type { Attempt } from './tryScc';

function faultIn(context: SecurityContext): string | undefined {
  const escalating = context.allowPrivilegeEscalation === false && escalatingField(context);
  if (escalating) return `has allowPrivilegeEscalation false beside ${escalating}`;
  return firstOf(['runAsUser', 'fsGroup', 'supplementalGroups'] as const, (field) => {
    if (context[field] === undefined) return undefined;
    const id = [context[field]].flat().find((each) => each < 0 || each > HIGHEST_ID);
    return id === undefined ? undefined : `has ${field} ${id}, which is not between 0 and ${HIGHEST_ID}`;
  });
}

/** Why the API's validation, which follows SCC admission, refuses a pod in the fields that an SCC fills in. */
export function whyInvalid({ scc, pod }: Attempt): string | undefined {
  const parts = podParts(pod);
  const profile = invalidDefaultProfile(parts, scc);
  const fault = profile
    ? `its seccomp profile is ${profile}, which is no valid profile`
    : firstOf(parts.owners, ({ context, container }) => {
        const found = faultIn(context);
        return found && `${container ? `container ${container.name}` : 'it'} ${found}`;
      });
  return fault && `it is invalid as SCC ${scc.metadata.name} fills it in, since ${fault}`;
}
