import type { QueryContext } from '../../answers/context';
import { sourceRefs } from '../../apiserver/grant';
import { ALL_RULES, describeTarget } from '../../apiserver/match';
import { present, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { isRole } from '../../model/objects';
import { describeRef, isSameRef, refOf } from '../../model/ref';
import { losesInput } from '../../model/snapshot';
import { count, listed } from '../../model/text';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { demandOfRole } from '../../plugins/rbac/escalation';
import type { LeastRole } from './leastRole';
import type { Unbindable } from './needs';
import type { Deployment, RoleOptions } from './params';
import { describing } from './resourceOfKind';
import { isNamespace, isValid, type Write } from './writes';

const named = (writes: Write[]) => listed(unique(writes.map(({ target }) => describeRef(target))));

function describeUnbindable(all: Unbindable[], isUnread: boolean): string | undefined {
  const same = all.filter((each) => each.isUnread === isUnread);
  const [bindings, roles] = (['binding', 'role'] as const).map((part) =>
    listed(unique(same.map((each) => describeRef(each[part])))),
  );
  if (!same.length) return undefined;
  return isUnread
    ? `Incomplete: writing ${bindings} takes all the permissions of ${roles}, which could not be read. Read the cluster’s roles too, or allow bind.`
    : `The server still refuses ${bindings}, because neither the cluster nor the manifests have ${roles}. Create that first and ask again, or allow bind.`;
}

/** Where the role may not be enough. */
export function shortfallsOf({ cluster, whatIf }: QueryContext, deployment: Deployment, least: LeastRole): string[] {
  const { tool, writes } = deployment;
  const { resources, customResources } = (whatIf?.original ?? cluster).snapshot;
  const [valid, invalid] = [writes.filter(isValid), writes.filter((write) => !isValid(write))];
  const guessed = valid.filter(({ guesses }) => guesses);
  const guesses = unique(
    guessed.map(
      (each) =>
        `${each.target.kind} as the ${each.isNamespaced ? 'namespaced' : 'cluster-scoped'} ${describeTarget(each)}`,
    ),
  );
  const isNewKind = ({ listed: manifest }: Write) =>
    !describing(resources ?? customResources, manifest) &&
    whatIf?.manifests.some((each) => describing(each.customResources, manifest));
  const [ofNewKinds, generated] = [valid.filter(isNewKind), valid.filter((each) => each.listed.isGenerated)];
  const isLost = whatIf?.manifests.some(({ notices }) =>
    notices.some((each) => losesInput(each) && each.type !== 'uninterpreted'),
  );
  const adopted = writes.filter(
    (write) => isNamespace(write) && least.namespaces.some(({ metadata }) => metadata.name === write.target.name),
  );
  return [
    isLost && 'Incomplete: some of the manifests could not be read, and the role may lack what they need.',
    invalid.length && `No API server takes ${named(invalid)}, so the role has no rule for that.`,
    describeUnbindable(least.unbindable, true),
    describeUnbindable(least.unbindable, false),
    guessed.length &&
      `No CustomResourceDefinition was found for some kinds, so the role guesses ${listed(guesses, 6)}. Add the definitions to be sure.`,
    tool !== 'helm' &&
      ofNewKinds.length &&
      `kubectl looks every kind up before it sends anything, so apply the CustomResourceDefinitions before ${named(ofNewKinds)}, or apply twice.`,
    tool !== 'helm' &&
      generated.length &&
      `kubectl apply takes no generateName. The role lets kubectl create make ${named(generated)}.`,
    tool === 'helm' &&
      adopted.length &&
      `Helm adopts ${named(adopted)} only with --take-ownership, since it is made beforehand.`,
  ].filter(present);
}

/** What a reviewer of the role would ask about. */
export function remarksOn(
  { cluster, whatIf }: QueryContext,
  { subject, writes }: Deployment,
  { namespaces, early, scopes }: LeastRole,
  options: RoleOptions,
): string[] {
  const aggregating = writes.filter(
    ({ manifest }) => manifest && isRole(manifest) && demandOfRole(manifest, undefined, true).rules === ALL_RULES,
  );
  const granted = scopes.flatMap(({ parts }) =>
    parts.flatMap(({ ground, rules }) => (ground === 'granted' ? rules : [])),
  );
  const special = ['bind', 'escalate'].filter((verb) => granted.some(({ verbs }) => verbs?.includes(verb)));
  const others = sourceRefs(
    consultApart(() => bindingGrants.naming(whatIf?.original ?? cluster, subject)).value,
  ).filter((each) => !scopes.some(({ binding }) => isSameRef(refOf(binding), each)));
  const names = listed(namespaces.map(({ metadata }) => metadata.name));
  return [
    namespaces.length &&
      `A Role needs its namespace, so this also creates ${namespaces.length > 1 ? 'the namespaces' : 'the namespace'} ${names}.`,
    early.length &&
      `The server refuses a binding that comes before its role, so this also creates ${listed(early.map((each) => describeRef(refOf(each))))} from the manifests.`,
    aggregating.length &&
      !options.escalate &&
      `Only a cluster-admin may write an aggregationRule, as in ${named(aggregating)}. For a smaller role, let an administrator apply that.`,
    special.length && `It has ${listed(special)} only because a role in the manifests grants that.`,
    others.length &&
      (options.missing
        ? `It is enough only together with ${listed(others.map(describeRef))}.`
        : `It takes nothing away: the deployer keeps ${count(others.length, 'other binding')} (${listed(others.map(describeRef))}), which this apply does not need.`),
  ].filter(present);
}
