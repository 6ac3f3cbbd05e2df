import type { QueryContext } from '../../answers/context';
import { choice, flagParam, nameParam, type ValuesOf } from '../../answers/params';
import { identityOf } from '../../apiserver/identity';
import type { Identity } from '../../apiserver/plugins';
import { groupBy, sortBy, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { DNS_LABEL, DNS_SUBDOMAIN } from '../../model/names';
import type { Ref } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { ACCOUNT_USER_PREFIX } from '../../model/wellKnown';
import { CALLER_PARAMS, splitGroups, userShownAs } from '../access/caller';
import { TOOLS, type Tool, type Write, writesOf } from './writes';

/** Who applies the manifests, and with what. */
export const DEPLOYER_PARAMS = {
  ...CALLER_PARAMS,
  tool: choice(TOOLS, 'way to apply manifests'),
  /** The namespace of a Helm release. */
  release: nameParam,
};

export const ROLE_PARAMS = {
  ...DEPLOYER_PARAMS,
  prune: flagParam,
  wait: flagParam,
  bind: flagParam,
  escalate: flagParam,
  /** Leaves out what its present bindings give. */
  missing: flagParam,
};

export type RoleOptions = Pick<ValuesOf<typeof ROLE_PARAMS>, 'prune' | 'wait' | 'bind' | 'escalate' | 'missing'>;

export interface Deployment {
  subject: Ref;
  identity: Identity;
  tool: Tool;
  /** Set with Helm. */
  release?: string;
  writes: Write[];
}

function subjectOf(name: string): Ref {
  const subject = canonical(user(name));
  const isAccount = DNS_LABEL.test(subject.namespace ?? '') && DNS_SUBDOMAIN.test(subject.name);
  if (name.startsWith(ACCOUNT_USER_PREFIX) && !isAccount && !/anon-/i.test(name))
    throw new InputError(`No service account can be called “${name}”. Write ${ACCOUNT_USER_PREFIX}NAMESPACE:NAME.`);
  return subject;
}

function mostUsedNamespace(writes: Write[]): string {
  const used = groupBy(
    writes.flatMap(({ target }) => target.namespace ?? []),
    (name) => name,
  );
  return sortBy(used, ([, same]) => -same.length)[0]?.[0] ?? writes[0]?.listed.namespace ?? 'default';
}

/** None until there are manifests, and someone to apply them. */
export function deploymentOf(context: QueryContext, params: ValuesOf<typeof DEPLOYER_PARAMS>): Deployment | undefined {
  const { as, groups = '', shortAccounts, tool = 'kubectl', release } = params;
  const { cluster, whatIf } = context;
  if (!as || !whatIf?.hasManifests) return undefined;
  if (tool === 'helm' && release && !DNS_LABEL.test(release.toLowerCase()))
    throw new InputError(`No namespace can be called “${release}”.`);
  const subject = subjectOf(shortAccounts ? userShownAs(cluster, as) : as);
  const own = identityOf(whatIf.original, subject);
  const writes = writesOf(context, tool);
  return {
    subject,
    // The deployer logs in and is not impersonated, so it keeps its own groups.
    identity: { ...own, groups: unique([...own.groups, ...splitGroups(cluster, groups)]) },
    tool,
    release: tool === 'helm' ? (release ?? mostUsedNamespace(writes)) : undefined,
    writes,
  };
}
