import { dequal } from 'dequal';
import type { Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import type { Request } from '../../apiserver/match';
import { manifestOf } from '../../formats/asStored';
import { consultApart } from '../../model/gaps';
import { isKind, RBAC_KINDS } from '../../model/kinds';
import { pluralsOf } from '../../model/names';
import { ObjectMap } from '../../model/objectMap';
import { isBinding, isRole, type KubeObject, type Role, type Rule } from '../../model/objects';
import { type Ref, ref, refKey, refOf } from '../../model/ref';
import { STANDARD_NAMESPACES } from '../../model/wellKnown';
import { rulesOf } from '../../plugins/rbac/aggregation';
import { findRole, roleRefOf } from '../../plugins/rbac/bindings';
import { defaultRulesOf } from '../../plugins/rbac/defaultRules';
import { type Demand, demandOfBinding, demandOfRole } from '../../plugins/rbac/escalation';
import { applied } from '../../whatIf/apply';
import { reaggregated, unstored } from '../../whatIf/reaggregate';
import { resourceOfKind } from './resourceOfKind';
import type { Write } from './writes';

/** All that is read of these is all that they hold, but for annotations. */
const NEARLY_WHOLE = [...RBAC_KINDS, 'Namespace', 'ServiceAccount'];

/** The cluster while manifests go in, one object after the other. Its controllers are taken to keep up. */
export class Rollout {
  private readonly written = new ObjectMap();
  private readonly sent = new Set<string>();
  private soFar?: Cluster;

  /** `end` is the cluster with all of them, which knows the kinds that they define. */
  constructor(
    private readonly start: Cluster,
    private readonly end: Cluster,
  ) {
    this.soFar = start;
  }

  /** It takes a pass over every object, so ask for it only where one object is not enough. */
  get cluster(): Cluster {
    const [{ snapshot }, written] = [this.start, this.written.values()];
    this.soFar ??= this.start.with({
      ...snapshot,
      objects: reaggregated(snapshot, new ObjectMap([...snapshot.objects, ...written]).values(), written.map(refOf)),
    });
    return this.soFar;
  }

  find(target: Ref): KubeObject | undefined {
    return this.written.get(target) ?? consultApart(() => this.start.find(target)).value;
  }

  has(target: Ref): Outcome {
    const { kind, name, namespace } = target;
    if (this.sent.has(refKey(target)) || this.find(target)) return 'yes';
    if (kind === 'Namespace' && STANDARD_NAMESPACES.includes(name)) return 'yes';
    const { start } = this;
    const isListed = () => isKind(kind) && start.serves(kind) && start.coverage.showsStored(kind, namespace);
    return consultApart(isListed).value || this.isInNewNamespace(target) ? 'no' : 'unknown';
  }

  /** Most kinds are not read, so whether the write creates or updates is often unknown. */
  exists({ target, isOfReadKind, listed }: Write): Outcome {
    if (listed.isGenerated) return 'no';
    if (isOfReadKind) return this.has(target);
    return this.isInNewNamespace(target) ? 'no' : 'unknown';
  }

  /** kubectl sends no patch for an object that is as its last apply left it. */
  seemsUnchanged(write: Write): boolean {
    const [stored, result] = [this.find(write.target), this.resultOf(write)];
    const shown = (object: KubeObject) => JSON.parse(JSON.stringify(manifestOf(object)));
    return Boolean(stored && result && NEARLY_WHOLE.includes(result.kind) && dequal(shown(stored), shown(result)));
  }

  /** None for a write of anything but a role or a binding. */
  demandOf(write: Write, carriesName: boolean): Demand | undefined {
    const result = this.resultOf(write);
    if (result && isRole(result)) return demandOfRole(result, this.find(write.target) as Role | undefined, carriesName);
    return result && isBinding(result) ? demandOfBinding(result, this.rulesOf(roleRefOf(result))) : undefined;
  }

  /** Whoever writes an admission policy or its binding must be allowed to read the parameters. */
  parameterReads({ manifest }: Write): Request[] {
    const binding = manifest?.kind === 'ValidatingAdmissionPolicyBinding' ? manifest.spec : undefined;
    if (binding && !binding.paramRef) return [];
    const policy = binding ? this.find(ref('ValidatingAdmissionPolicy', binding.policyName ?? '')) : manifest;
    const { apiVersion = '', kind = '' } =
      (policy?.kind === 'ValidatingAdmissionPolicy' && policy.spec?.paramKind) || {};
    if (!binding && !kind) return [];
    // Where the server cannot tell the kind, it asks about every one.
    const { group, resource } = kind
      ? resourceOfKind(this.end, { apiVersion, kind, plurals: pluralsOf(kind) })
      : { group: '*', resource: '*' };
    return [{ verb: 'get', group, resource, name: binding?.paramRef?.name, namespace: binding?.paramRef?.namespace }];
  }

  store(write: Write): void {
    if (!write.isOfReadKind) return;
    this.sent.add(refKey(write.target));
    const result = this.resultOf(write);
    if (!result) return;
    this.written.put(unstored(result));
    this.soFar = undefined;
  }

  private resultOf({ manifest, target }: Write): KubeObject | undefined {
    const stored = manifest && this.find(target);
    return manifest && applied(stored, manifest, stored?.apply?.last).object;
  }

  private isInNewNamespace({ namespace }: Ref): boolean {
    const isLacking = (name: string) =>
      this.start.coverage.showsStored('Namespace') && !this.start.get('Namespace', name);
    return Boolean(
      namespace && !STANDARD_NAMESPACES.includes(namespace) && consultApart(() => isLacking(namespace)).value,
    );
  }

  private rulesOf(target: Ref): Rule[] | undefined {
    const role = (this.find(target) as Role | undefined) ?? consultApart(() => findRole(this.start, target)).value;
    if (role?.aggregationRule) return rulesOf(this.cluster, findRole(this.cluster, target) ?? role);
    if (role) return role.rules ?? [];
    // Add-ons aggregate into the three roles for people, so their defaults are too little.
    const isAssumable = this.has(target) === 'unknown' && !['admin', 'edit', 'view'].includes(target.name);
    const known = isAssumable ? defaultRulesOf(target, this.start.isOpenShift) : undefined;
    return known?.isWhole ? known.rules : undefined;
  }
}
