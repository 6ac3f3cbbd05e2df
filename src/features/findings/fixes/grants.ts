import { dequal } from 'dequal/lite';
import { narrowingOf } from '../../../advice/narrowGrant';
import { rulesWithout } from '../../../advice/narrowRules';
import { permissionLines } from '../../../answers/permissionText';
import type { Cluster } from '../../../apiserver/cluster';
import type { Request } from '../../../apiserver/match';
import { matchesAnyName } from '../../../apiserver/match';
import type { Fix } from '../../../model/changeSet';
import { joinEdits } from '../../../model/changeSet';
import { present } from '../../../model/collections';
import { type Binding, isBinding, type Rule, type Scc } from '../../../model/objects';
import { describeRef, type Ref, refOf } from '../../../model/ref';
import { userNameOf } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { withoutSubjects } from '../../../plugins/rbac/edits';
import { pathWith } from '../../paths/search/firstSteps';
import { gainedGrant } from '../../paths/search/step';
import { smallerRoleOf } from '../../usage/needs/smallerRole';
import { smallerRoleFixes } from '../../usage/smallerRole';
import type { Finding } from '../check';

// The fixes that several checks share.

/** The binding or SCC behind a ref. A cloud's assignment is none, and only a person can change it. */
export function holderAt(cluster: Cluster, target: Ref | undefined): Binding | Scc | undefined {
  const found = target && cluster.find(target);
  return found && (isBinding(found) || found.kind === 'SecurityContextConstraints') ? found : undefined;
}

export const describeSubjects = (subjects: Ref[]): string =>
  listed(subjects.map(describeRef), subjects.length > 2 ? 1 : 2);

export function removal(holders: (Binding | Scc)[], subjects: Ref[]): Fix[] {
  const edits = holders.map((each) => withoutSubjects(each, subjects));
  const title = `Remove ${describeSubjects(subjects)} from ${listed(
    holders.map((each) => describeRef(refOf(each))),
    2,
  )}`;
  const removesAny = edits.some(({ before, after }) => !dequal(before, after));
  return removesAny ? [{ id: 'remove', title, make: () => ({ edits: joinEdits(edits) }) }] : [];
}

/** For a finding whose objects are a binding and one of its subjects. */
export function subjectRemoval(cluster: Cluster, { objects: [source, ...subjects] }: Finding): Fix[] {
  const holder = holderAt(cluster, source);
  return holder ? removal([holder], subjects) : [];
}

export const WILDCARD_NOTE =
  'RBAC has no exceptions, so the wildcard is replaced by a list of what was found in this cluster. Check that the list has everything that is needed.';

const wildcardsIn = (rules: Rule[]) =>
  rules.filter(({ verbs = [], apiGroups = [], resources = [] }) =>
    [...verbs, ...apiGroups, ...resources].includes('*'),
  );

/** Takes permissions from some subjects of a binding, and from nobody else. `what` names them in the title. */
export function takingOut(
  cluster: Cluster,
  holder: Binding | Scc,
  subjects: Ref[],
  what: string,
  choose: (rules: Rule[]) => Request[],
): Fix[] {
  const narrowing = isBinding(holder) && narrowingOf(cluster, holder, subjects);
  if (!narrowing) return [];
  const { role, rules, isInPlace, editsFor } = narrowing;
  function make() {
    const taken = choose(rules).filter((request) => rules.some((rule) => matchesAnyName(rule, request)));
    const left = rulesWithout(cluster, rules, taken, Boolean(holder.metadata.namespace));
    const isSpelledOut = wildcardsIn(rules).some((each) => !left.includes(each));
    const notes = [
      `${isInPlace ? describeRef(refOf(role)) : `The copy of ${role.metadata.name}`} no longer allows: ${permissionLines(
        taken.map((each) => ({ ...each, name: undefined })),
        false,
      ).join('; ')}.`,
      !isInPlace && `${describeRef(refOf(role))} stays as it is, because others may use it.`,
      isSpelledOut && WILDCARD_NOTE,
    ];
    return { text: notes.filter(present).join(' ') || undefined, edits: editsFor(left) };
  }
  const title = isInPlace
    ? `Remove ${what} from ${describeRef(refOf(role))}`
    : `Give ${describeSubjects(subjects)} a copy of ${describeRef(refOf(role))} without ${what}`;
  return [{ id: 'narrow', title, make }];
}

/** What an audit log shows one subject to need, unless that would still lead to cluster-admin. */
export function usedOnly(cluster: Cluster, [subject, another]: Ref[]): Fix[] {
  const { audit } = cluster.assumptions;
  if (!audit || !subject || another || subject.kind === 'Group') return [];
  const used = smallerRoleFixes(cluster, userNameOf(subject)).filter(({ id }) => id === 'used');
  const leadsOn = () =>
    smallerRoleOf(cluster, audit, subject).scopes.some(({ namespace, parts }) =>
      pathWith(
        cluster,
        gainedGrant(
          subject,
          namespace,
          parts.flatMap(({ rules }) => rules),
        ),
      ),
    );
  return used.length && !leadsOn() ? used : [];
}
