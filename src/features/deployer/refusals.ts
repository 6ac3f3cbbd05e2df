import type { QueryContext } from '../../answers/context';
import { permissionLines } from '../../answers/permissionText';
import { allOf, decide, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { ALL_RULES, describeScope, describeTarget, type Request } from '../../apiserver/match';
import type { Permission } from '../../apiserver/permissions';
import type { Identity } from '../../apiserver/plugins';
import { placed } from '../../apiserver/resources';
import { groupBy, present, unique } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { RBAC_KINDS } from '../../model/kinds';
import { isBinding, isRole, type KubeObject } from '../../model/objects';
import { describeRef, isSameRef, type Ref, ref, refKey, refOf } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { roleRefOf } from '../../plugins/rbac/bindings';
import { judgeEscalation } from '../../plugins/rbac/escalation';
import type { Deployment } from './params';
import { carriesName, contentRequests, releaseRequests, requestFor, requestsOf, validationRequests } from './requests';
import { Rollout } from './rollout';
import { isNamespace, isValid, type Write } from './writes';

interface Objection {
  outcome: Exclude<Outcome, 'yes'>;
  /** `order`: something that it needs is not there yet. `manifest`: no permission would help. */
  stage: 'authorization' | 'escalation' | 'order' | 'manifest';
  /** Words that follow a colon. */
  cause: string;
  /** For `escalation`: what it grants and the deployer lacks. */
  missing?: Permission[];
}

export interface Refusal extends Objection {
  object: Ref;
}

/** Stands for the Secrets in which Helm keeps a release. */
export const RELEASE_RECORDS = 'sh.helm.release.v1.*';

const outcomeOf = (objection: Objection | undefined): Outcome => objection?.outcome ?? 'yes';

const gravest = (all: (Objection | undefined | false)[]): Objection | undefined =>
  all.filter(present).find(({ outcome }) => outcome === 'no') ?? all.find(present);

/** "get or create deployments.apps in shop" */
const describeRequests = (requests: Request[]): string =>
  Array.from(
    groupBy(requests, (each) => `${describeTarget(each)} ${describeScope(each.namespace)}`),
    ([target, same]) => `${listed(unique(same.map(({ verb }) => verb)), 9, 'or')} ${target}`,
  ).join(', or ');

function unfit({ listed: { isGenerated }, unserved }: Write, { tool }: Deployment): Objection | undefined {
  const refusal = (stage: Objection['stage'], cause: string): Objection => ({ outcome: 'no', stage, cause });
  if (unserved === 'undefined') return refusal('manifest', 'the cluster does not serve its kind');
  if (tool === 'helm') return undefined;
  if (unserved) return refusal('order', 'its kind is defined in the same manifests, so only a second apply finds it');
  return isGenerated ? refusal('manifest', 'kubectl apply takes no generateName; use kubectl create') : undefined;
}

/** Follows one deployer through its manifests. An object that is refused is not there for those after it. */
class Attempt {
  private readonly rollout: Rollout;
  /** The cluster as far as it bears on the deployer's own rights, which the manifests can change on the way. */
  private rights: Cluster;
  private readonly atStart: Cluster;
  /** Set once kubectl has given up on the file under way. */
  private unreadable?: Objection;
  private readonly doubtful = new Set<string>();
  private readonly identity: Identity;
  private readonly ownNamespaces: string[];

  constructor(
    start: Cluster,
    end: Cluster,
    private readonly deployment: Deployment,
  ) {
    this.rollout = new Rollout(start, end);
    this.rights = start;
    this.atStart = start;
    this.identity = deployment.identity;
    this.ownNamespaces = deployment.writes.filter(isNamespace).map(({ target }) => target.name);
  }

  send(write: Write, isRefusedAnyway: boolean): Objection | undefined {
    const objection: Objection | undefined = isValid(write)
      ? gravest([unfit(write, this.deployment), this.failedValidation(write), this.objectionTo(write)])
      : { outcome: 'no', stage: 'manifest', cause: 'its apiVersion, kind, name or namespace is not valid' };
    if (objection?.outcome === 'no' || isRefusedAnyway) return objection;
    const [stored, isNew] = [this.rollout.find(write.target), this.rollout.exists(write) !== 'yes'];
    if (objection && isNew) this.doubtful.add(refKey(write.target));
    this.rollout.store(write);
    if ([stored, write.manifest].some((each) => each && this.bearsOnRights(each))) this.rights = this.rollout.cluster;
    return objection;
  }

  unauthorized(requests: Request[]): Objection | undefined {
    const byOutcome = groupBy(requests, (each) => this.authorized(each));
    const [denied, open] = [byOutcome.get('no'), byOutcome.get('unknown')];
    const stage = 'authorization';
    if (denied) return { outcome: 'no', stage, cause: `it is not allowed to ${describeRequests(denied)}` };
    return open && { outcome: 'unknown', stage, cause: `nothing that was read lets it ${describeRequests(open)}` };
  }

  /** kubectl reads all files before it sends anything, and drops the rest of a file that it cannot validate. */
  private failedValidation(write: Write): Objection | undefined {
    if (write.listed.isFirstInFile) this.unreadable = undefined;
    const [request] = validationRequests(write, this.deployment.tool);
    const outcome = request ? decide(this.atStart, this.identity, request).authorized : 'yes';
    const cause = `kubectl stops reading the file at a ${write.target.kind}List, which it cannot validate without list on customresourcedefinitions`;
    if (outcome !== 'yes') this.unreadable ??= { outcome, stage: 'authorization', cause };
    return this.unreadable;
  }

  private authorized(request: Request): Outcome {
    // Of a kind that the manifests define, the cluster knows no scope, and the request keeps its own.
    return decide(this.rights, this.identity, placed(this.rights, request)).authorized;
  }

  private objectionTo(write: Write): Objection | undefined {
    const exists = this.rollout.exists(write);
    if (exists === 'no') return this.objectionToAnyGuess(write, false);
    const toUpdate = this.objectionToAnyGuess(write, true);
    if (exists === 'yes') return toUpdate && this.unlessUnchanged(write, toUpdate);
    const toCreate = this.objectionToAnyGuess(write, false);
    if (outcomeOf(toCreate) === outcomeOf(toUpdate)) return toCreate;
    const objection = gravest([toCreate, toUpdate]) as Objection;
    const condition = objection === toCreate ? 'if it is new' : 'if it exists already';
    return { ...objection, outcome: 'unknown', cause: `${condition}, ${objection.cause}` };
  }

  private unlessUnchanged(write: Write, objection: Objection): Objection {
    const first = requestFor(write, this.deployment.tool === 'server-side' ? 'patch' : 'get', true);
    return this.rollout.seemsUnchanged(write) && this.authorized(first) !== 'no'
      ? { ...objection, outcome: 'unknown', cause: `it seems unchanged, but if it differs, ${objection.cause}` }
      : objection;
  }

  /** Of a kind that nothing describes, an answer is sure only if it holds for any name and scope of its resource. */
  private objectionToAnyGuess(write: Write, isUpdate: boolean): Objection | undefined {
    const { guesses = [], target, listed: manifest } = write;
    const likeliest = this.objectionToWay(write, isUpdate);
    const others = guesses.flatMap((resource) =>
      [manifest.namespace, undefined].map((namespace) =>
        this.objectionToWay({ ...write, resource, target: { ...target, namespace } }, isUpdate),
      ),
    );
    if (others.every((each) => outcomeOf(each) === outcomeOf(likeliest))) return likeliest;
    const cause = `it depends on the name and scope of its resource, which may be ${describeTarget(write)}, but no CustomResourceDefinition was found`;
    return { outcome: 'unknown', stage: 'authorization', cause };
  }

  private objectionToWay(write: Write, isUpdate: boolean): Objection | undefined {
    const { tool } = this.deployment;
    return gravest([
      this.unauthorized(requestsOf(write, tool, isUpdate)),
      this.lackingNamespace(write),
      this.escalation(write, carriesName(tool, isUpdate)),
      // An update is asked about these only if it changes the fields in question.
      !isUpdate && this.unauthorized([...contentRequests(write), ...this.rollout.parameterReads(write)]),
    ]);
  }

  /** A namespace that is not among the manifests is taken to be made first, as in every what-if. */
  private lackingNamespace({ target: { namespace } }: Write): Objection | undefined {
    if (!namespace || !this.ownNamespaces.includes(namespace)) return undefined;
    return this.lacking(ref('Namespace', namespace), `its namespace ${namespace}`);
  }

  private lacking(target: Ref, words: string): Objection | undefined {
    const outcome = allOf([this.rollout.has(target), this.doubtful.has(refKey(target)) ? 'unknown' : 'yes']);
    if (outcome === 'yes') return undefined;
    return { outcome, stage: 'order', cause: `${words} ${outcome === 'no' ? 'does' : 'may'} not exist at that point` };
  }

  private escalation(write: Write, isNamed: boolean): Objection | undefined {
    const demand = this.rollout.demandOf(write, isNamed);
    const { manifest, isOfReadKind, target } = write;
    const stage = 'escalation';
    if (!demand || !manifest)
      return isOfReadKind && RBAC_KINDS.some((kind) => kind === target.kind)
        ? { outcome: 'no', stage: 'manifest', cause: 'it is not a valid role or binding' }
        : undefined;
    const { outcome, missing } = judgeEscalation(this.rights, this.identity, demand);
    const role = isBinding(manifest) ? roleRefOf(manifest) : undefined;
    if (outcome === 'yes') {
      const isExcused = () => decide(this.rights, this.identity, demand.excuse).authorized === 'yes';
      return role && this.doubtful.has(refKey(role)) && !isExcused()
        ? this.lacking(role, describeRef(role))
        : undefined;
    }
    if (role && !demand.rules)
      return this.rollout.has(role) === 'no'
        ? {
            outcome,
            stage: 'order',
            cause: `${describeRef(role)} does not exist at that point, and it is not allowed to bind it`,
          }
        : {
            outcome: 'unknown',
            stage,
            cause: `${describeRef(role)} was not read, and it must hold all that it grants`,
          };
    if (!role && demand.rules === ALL_RULES)
      return { outcome, stage, cause: 'only a cluster-admin may write a ClusterRole with an aggregationRule' };
    const lacks = `${count(missing.length, 'permission')} that it ${outcome === 'no' ? 'does not hold' : 'is not known to hold'}`;
    const cause = `${role ? describeRef(role) : 'the role'} grants ${lacks} ${describeScope(demand.namespace)}`;
    return { outcome, stage, cause, missing };
  }

  private bearsOnRights(object: KubeObject): boolean {
    const { user, groups } = this.identity;
    if (isBinding(object))
      return (object.subjects ?? []).some((each) =>
        each.kind === 'Group' ? groups.includes(each.name) : userNameOf(each) === user,
      );
    const mayBePart = object.kind === 'ClusterRole' && object.metadata.labels;
    return (
      isRole(object) &&
      consultApart(() => bindingGrants.heldAnywhere(this.rights, this.identity)).value.some(
        ({ roleRef, role }) => isSameRef(roleRef, refOf(object)) || (mayBePart && role?.aggregationRule),
      )
    );
  }
}

/** What a deployer is or may be refused on the cluster `start`, in the order in which it is sent. */
export function refusalsOf({ cluster, whatIf }: QueryContext, deployment: Deployment, start: Cluster): Refusal[] {
  const { release, writes } = deployment;
  const attempt = new Attempt(start, cluster, deployment);
  const refusedAnyway = new Set(whatIf?.outcome.refused.map(({ object }) => refKey(object)));
  const ofRelease = release && attempt.unauthorized(releaseRequests(release).filter(({ verb }) => verb !== 'delete'));
  return [
    ...(ofRelease ? [{ ...ofRelease, object: ref('Secret', RELEASE_RECORDS, release) }] : []),
    ...writes.flatMap((write) => {
      const objection = attempt.send(write, refusedAnyway.has(refKey(write.target)));
      return objection ? { ...objection, object: write.target } : [];
    }),
  ];
}

/** On one line, with the gravest of what is missing. */
export const describeCause = ({ cause, missing }: Refusal): string =>
  missing
    ? `${cause}: ${listed(
        permissionLines(missing, false).map((line) => `“${line}”`),
        2,
      )}`
    : cause;
