import { contextViolation, type PodCheck } from '../check';

export const privileged: PodCheck = {
  id: 'privileged',
  reason: 'privileged',
  level: 'baseline',
  since: 0,
  run({ containers }, _, report) {
    for (const owner of containers)
      if (owner.context.privileged) report(contextViolation(owner, 'privileged', true, 'false or unset', false));
  },
};
