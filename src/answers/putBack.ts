import { covers, permissionsOf } from '../apiserver/permissions';
import { type Edit, editedObject, targetOf } from '../model/changeSet';
import { groupBy } from '../model/collections';
import { type ManagedBy, projectBehind } from '../model/managedBy';
import type { Binding, Role } from '../model/objects';
import { isBinding, isRole } from '../model/objects';
import type { Ref } from '../model/ref';
import { describeRef, isSameRef, refOf } from '../model/ref';
import { listed } from '../model/text';
import { AUTOUPDATE_ANNOTATION, UNAUTHENTICATED } from '../model/wellKnown';
import { isBuiltIn, isDefaultSubject } from '../plugins/rbac/builtIn';

const called = (what: string, name: string | undefined) => (name ? ` (${what} ${name})` : '');

/** Who puts it back, when, and what to do about that. */
const MANAGERS: Record<ManagedBy['tool'], (name: string | undefined) => [string, string]> = {
  argo: (name) => [`Argo CD${called('Application', name)}`, 'at its next sync. Make the change in Git'],
  flux: (name) => [`Flux${name ? ` (${name})` : ''}`, 'when it next reconciles. Make the change in Git'],
  helm: (name) => [`Helm${called('release', name)}`, 'at the next upgrade. Make the change in the chart or its values'],
  olm: (name) => [`OLM${name ? ` (${name})` : ''}`, 'within moments. Make the change in the operator’s bundle'],
  gardener: () => ['Gardener', 'when it next reconciles. Make the change where Gardener is configured'],
  openshift: () => ['OpenShift’s cluster version operator', 'within minutes'],
  addons: () => ['The add-on manager', 'within a minute. Make the change in the add-on’s manifest'],
  operator: (name) => [name ?? 'An operator', 'when it next reconciles. Make the change there'],
  directory: () => [
    'A group sync',
    'at its next run, or at the next login. Make the change at the identity provider too',
  ],
};

/** Kubernetes 1.14 took anonymous requests out of these, and upgraded clusters kept them. */
const FOR_LOGINS_ONLY = ['system:discovery', 'system:basic-user'];

/** A default binding that names no component is one for everyone, or for every account. */
function shippedSubjects({ subjects = [], roleRef }: Binding): Ref[] {
  if (subjects.some(isDefaultSubject)) return subjects.filter(isDefaultSubject);
  const isLeftOver = (name: string) => name === UNAUTHENTICATED && FOR_LOGINS_ONLY.includes(roleRef.name);
  return subjects.filter(({ kind, name }) => kind === 'Group' && name.startsWith('system:') && !isLeftOver(name));
}

/** The server adds missing rules and subjects to its default roles and bindings, and removes none. */
function isReconciledAtStart({ before, after }: Edit): boolean {
  if (!before || (after ?? before).metadata.annotations?.[AUTOUPDATE_ANNOTATION] === 'false') return false;
  if (
    !(isBinding(before) || isRole(before)) ||
    !isBuiltIn(before) ||
    !before.metadata.annotations?.[AUTOUPDATE_ANNOTATION]
  )
    return false;
  if (!after) return true;
  if (isRole(before))
    return (
      !before.aggregationRule &&
      permissionsOf(before.rules ?? []).some((each) => !covers((after as Role).rules ?? [], each))
    );
  const isLost = (subject: Ref) => !(after as Binding).subjects?.some((each) => isSameRef(each, subject));
  return shippedSubjects(before).some(isLost);
}

const namesOf = (edits: Edit[]) => listed(edits.map((edit) => describeRef(refOf(editedObject(edit)))));

export function reconciliationWarnings(edits: Edit[]): string[] {
  const restored = edits.filter(isReconciledAtStart);
  return restored.length
    ? [
        `When the API server next starts, it restores the defaults of ${namesOf(restored)}. To prevent that, set the annotation ${AUTOUPDATE_ANNOTATION} to false.`,
      ]
    : [];
}

/** Says what will undo some edits, if they are made on the cluster. */
export function putBackWarnings(edits: Edit[]): string[] {
  // Gardener follows an edit of the Project itself.
  const projects = edits.map(targetOf).flatMap(({ kind, name }) => (kind === 'Project' ? name : []));
  const managed = edits.filter(
    ({ before }) => before?.managedBy && !projects.includes(projectBehind(before.managedBy) ?? ''),
  );
  const byManager = groupBy(managed, ({ before }) => JSON.stringify(before?.managedBy));
  return [
    ...Array.from(byManager.values(), (same) => {
      const { tool, name } = editedObject(same[0] as Edit).managedBy as ManagedBy;
      const [who, when] = MANAGERS[tool](name);
      return `${who} manages ${namesOf(same)}, and will put ${same.length > 1 ? 'them' : 'it'} back ${when}.`;
    }),
    ...reconciliationWarnings(edits),
  ];
}
