import { refOf } from '../../../model/ref';
import { ADDON_MODE_LABEL } from '../../../model/wellKnown';
import { allBindings, allRoles } from '../../../plugins/rbac/bindings';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'clobberable-name',
  title: 'Add-on role or binding without a name prefix',
  consequence:
    'The add-on manager overwrites any object of this name, so a user’s own role or binding is silently replaced.',
  fix: 'Give it a prefix of its own, such as vendor:name, and keep the old one as deprecated for a while.',
};

export const clobberableName: Check = {
  id: 'clobberable-name',
  worst: 'medium',
  find: (cluster) =>
    [...allRoles(cluster), ...allBindings(cluster)]
      .filter(({ metadata }) => metadata.labels?.[ADDON_MODE_LABEL] === 'Reconcile' && !metadata.name.includes(':'))
      .map((object) => ({
        rule: RULE,
        severity: 'medium',
        objects: [refOf(object)],
        evidence: `It has ${ADDON_MODE_LABEL}=Reconcile and no prefix in its name.`,
      })),
};
