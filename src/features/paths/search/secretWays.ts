import type { Cluster } from '../../../apiserver/cluster';
import { type Principal, principalsOf } from '../../../apiserver/principals';
import { firstOf, groupBy, present, unique } from '../../../model/collections';
import type { Ref } from '../../../model/ref';
import { AT_ONCE, type Steps } from '../../../model/steps';
import { listed } from '../../../model/text';
import { SENSITIVE } from '../../../sensitive/direct';
import { grantIndexOf } from './grantIndex';
import type { GrantSet, PermissionGrant } from './grantSet';
import { runPods } from './pods';
import type { Step } from './step';
import { ANY_SECRET } from './step';

export interface SecretWay {
  subject: Ref;
  target: Ref;
  condition: string;
  needs: PermissionGrant[];
}

/** A Secret's type cannot be changed, so update and patch help only where a token Secret is already there. */
function conditionOf(grants: GrantSet): Pick<SecretWay, 'condition' | 'needs'> | undefined {
  const read = grants.has(SENSITIVE.readSecrets, '') ?? grants.has(SENSITIVE.readSecrets);
  if (!read) return undefined;
  const create = grants.creates(SENSITIVE.createSecrets, {
    fits: (name) => Boolean(grants.has(SENSITIVE.readSecrets, name)),
  });
  if (create?.name)
    return {
      needs: [...create.needs, grants.has(SENSITIVE.readSecrets, create.name) ?? read],
      condition: `no Secret named ${create.name} exists yet: it may create only that name`,
    };
  if (create && read.names)
    return {
      needs: [...create.needs, read],
      condition: `no Secret named ${listed(read.names)} exists yet: it may read only that name`,
    };
  if (read.names) return undefined;
  const change = grants.has(SENSITIVE.changeSecrets, '');
  return change
    ? { needs: [change, read], condition: 'a token Secret exists there, which it can point at that account' }
    : { needs: [read], condition: 'a token of that account is stored in a Secret there' };
}

/** For each principal, one of the subjects whose token it could get, depending on which Secrets exist. */
export function secretWaysBetween(
  cluster: Cluster,
  principals: Principal[],
  subjects: Ref[],
  steps = AT_ONCE,
): SecretWay[] {
  const index = grantIndexOf(cluster);
  const accounts = subjects.filter((subject) => subject.kind === 'ServiceAccount' && !cluster.lacks(subject));
  const byNamespace = groupBy(accounts, ({ namespace }) => namespace);
  return steps
    .map(principals, (principal) => {
      const scopes = unique(index.own(principal).map(({ namespace }) => namespace));
      return firstOf(scopes, (scope) => {
        const target = (scope ? byNamespace.get(scope) : accounts)?.[0];
        const found = target && conditionOf(index.grantSet(principal, scope));
        return found && { subject: principal.subject, target, ...found };
      });
    })
    .filter(present);
}

/** Those without a sure path who could get the token of one that has a path. */
export function secretWays(cluster: Cluster, reached: Ref[], steps: Steps): SecretWay[] {
  const isReached = new Set(reached);
  const others = steps.once(() => principalsOf(cluster).principals.filter(({ subject }) => !isReached.has(subject)));
  return secretWaysBetween(cluster, others, reached, steps);
}

/** A pod may mount any Secret of its namespace, whatever its creator or its account may read. */
export function mountSecrets(cluster: Cluster, grants: GrantSet, namespace: string | undefined): Step | undefined {
  const way = runPods(cluster, grants, namespace);
  if (!way) return undefined;
  const [lead, how] = [`Mount Secrets in ${namespace ?? 'any namespace'}`, `${way.how} that mounts them`];
  return {
    technique: 'mount-secret',
    label: 'mount them in a pod',
    lead,
    how,
    target: ANY_SECRET,
    namespace,
    via: way.via,
    needs: way.needs,
  };
}
