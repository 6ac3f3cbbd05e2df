import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { allows, matchesAnyName, namesOf, type Request, resourceWordsOf } from '../../../apiserver/match';
import type { Caller } from '../../../apiserver/plugins';
import { firstOf, groupBy } from '../../../model/collections';
import { deriveEach } from '../../../model/derive';
import { KINDS } from '../../../model/kinds';
import { memoize } from '../../../model/memoize';
import type { Rule } from '../../../model/objects';
import { RBAC_GROUP } from '../../../model/wellKnown';
import type { RiskId } from '../../../sensitive/direct';
import {
  CREATIONS,
  isInEffect,
  type RuleMatch,
  type SensitivePermission,
  sensitiveIn,
} from '../../../sensitive/direct';
import type { IndirectRight } from '../../../sensitive/indirect';
import { countsIn, indirectIn, isServed } from '../../../sensitive/indirect';

/** A grant of one sensitive permission, with the request by which it is used. */
export interface PermissionGrant extends Grant, Omit<RuleMatch, 'rule'> {}

export const IMPERSONATE_ON = 'impersonate-on:';

/** The requests that take a policy out of force. */
export const POLICY_CHANGES = (['ValidatingAdmissionPolicyBinding', 'ValidatingAdmissionPolicy'] as const).flatMap(
  (kind) =>
    ['delete', 'patch', 'update', 'deletecollection'].map((verb) => ({
      kind,
      request: { verb, group: KINDS[kind].group, resource: KINDS[kind].plural },
    })),
);

/** Harmless alone, but half of a server-side apply or of a constrained impersonation, or a way past a policy. */
const HALVES: Request[] = [
  ...POLICY_CHANGES.map(({ request }) => request),
  ...CREATIONS.flatMap((create) => [create, { ...create, verb: 'patch' }]),
];
const halvesByResource = groupBy(HALVES, ({ resource }) => resource);

const completesTechnique = (rule: Rule) =>
  rule.verbs?.some((verb) => verb.startsWith(IMPERSONATE_ON)) ||
  (resourceWordsOf(rule)?.flatMap((word) => halvesByResource.get(word) ?? []) ?? HALVES).some((half) =>
    matchesAnyName(rule, half),
  );

/** Using an SCC and deleting a Seed are goals, and no step to anything else. Nearly everyone may use some SCC. */
const givesDirectTechnique = memoize(
  (rules: Rule[]): boolean =>
    [...(sensitiveIn(rules)?.keys() ?? [])].some(({ risk }) => risk !== 'sccs' && risk !== 'seeds') ||
    rules.some(completesTechnique),
);

export const leadingOn = deriveEach((cluster: Cluster, rules: Rule[]) =>
  indirectIn(cluster, rules).filter(
    ({ right, isUnsure }) => right.leadsTo && !isUnsure && (!right.controller || isServed(cluster, right)),
  ),
);

export const givesTechnique = (cluster: Cluster, rules: Rule[]): boolean =>
  givesDirectTechnique(rules) || leadingOn(cluster, rules).length > 0;

export const createsByName = memoize((rules: Rule[]) =>
  rules.filter((rule) => namesOf(rule) && CREATIONS.some((create) => matchesAnyName(rule, create))),
);

const risksIn = memoize((rules: Rule[]) => new Set(Array.from(sensitiveIn(rules)?.keys() ?? [], ({ risk }) => risk)));

/** A way to make a new object. */
export interface Creation {
  needs: PermissionGrant[];
  /** Set where only this name is allowed. */
  name?: string;
}

export interface NewObject {
  clusterWide?: boolean;
  /** Whether this name would do. */
  fits?(name: string): boolean;
  /** Whether an object has this name already. */
  isTaken?(name: string): unknown;
}

export const describeCreation = ({ name }: Creation, what: string): string =>
  name ? `create ${what} named ${name}` : `create ${what}`;

/** What some grants allow in one scope. */
export class GrantSet {
  /** Set once admission has refused this caller, so that another with the same rules may get further. */
  isCallerRefused = false;
  /** Whether it can take over any user or group at all, once that is known. */
  reachesLogins?: boolean;
  /** What each of `held` gives. One set is asked about dozens of permissions. */
  private sensitive?: ReturnType<typeof sensitiveIn>[];
  private creatable?: string[];

  constructor(
    private readonly cluster: Cluster,
    readonly held: Grant[],
    readonly caller?: Caller,
  ) {}

  /** A grant of the permission for this name: '' asks for every name, none for any. Cluster-scoped ones need `clusterWide`. */
  has(wanted: SensitivePermission | undefined, name?: string, clusterWide = false): PermissionGrant | undefined {
    if (!wanted) return undefined;
    this.sensitive ??= this.held.map(({ rules }) => sensitiveIn(rules));
    for (let at = 0; at < this.held.length; at++) {
      const grant = this.held[at] as Grant;
      const matches = this.sensitive[at]?.get(wanted);
      const found = matches && !(clusterWide && grant.namespace) && this.forName(grant, matches, name);
      if (found) return found;
    }
    return undefined;
  }

  private forName(grant: Grant, matches: RuleMatch[], name: string | undefined): PermissionGrant | undefined {
    const fitting = matches.filter(
      ({ names, request }) =>
        (name === undefined || !names || names.includes(name)) && isInEffect(this.cluster, request),
    );
    const first = fitting[0];
    return first && { ...grant, rules: fitting.map(({ rule }) => rule), request: first.request, names: first.names };
  }

  /**
   * A POST carries no name, so a `create` that is limited to names needs a request that does: a server-side apply, or
   * for RBAC's kinds a PUT. The server then authorizes both verbs for that name.
   */
  creates(wanted: SensitivePermission, object?: NewObject): Creation | undefined {
    const plain = this.has(wanted, undefined, object?.clusterWide);
    if (plain) return { needs: [plain] };
    this.creatable ??= this.held.flatMap(({ rules }) => createsByName(rules)).flatMap((rule) => namesOf(rule) ?? []);
    return this.creatable.length ? this.createsOneOf(this.creatable, wanted, object) : undefined;
  }

  private createsOneOf(names: string[], wanted: SensitivePermission, { clusterWide, fits, isTaken }: NewObject = {}) {
    const [create] = wanted.requests as [Request];
    return firstOf(names, (name): Creation | undefined => {
      const may = (verb: string) => this.allowing({ ...create, verb, name }, clusterWide);
      const made = (!fits || fits(name)) && may('create');
      const sent = made && (may('patch') ?? (create.group === RBAC_GROUP ? may('update') : undefined));
      if (!made || !sent) return undefined;
      if (!isTaken?.(name)) return { name, needs: [made, sent] };
      const removed = may('delete');
      return removed && { name, needs: [removed, made, sent] };
    });
  }

  /** The indirect rights among them that lead somewhere, each with a grant of it. */
  indirect(): { right: IndirectRight; need: PermissionGrant }[] {
    const found = [];
    for (const grant of this.held)
      for (const { right, rule, request, names } of leadingOn(this.cluster, grant.rules))
        if (countsIn(this.cluster, right, grant.namespace))
          found.push({ right, need: { ...grant, rules: [rule], request, names } });
    return found;
  }

  /** Whether some of it has to do with a risk, for any name. */
  touches(risk: RiskId): boolean {
    if (risk === 'pods' && this.indirect().some(({ right }) => right.controller)) return true;
    return this.held.some(({ rules }) => createsByName(rules).length || risksIn(rules).has(risk));
  }

  allowing(request: Request, clusterWide = false): PermissionGrant | undefined {
    return firstOf(this.held, (grant) => {
      const rules = clusterWide && grant.namespace ? [] : grant.rules.filter((rule) => allows(rule, request));
      return rules[0] && { ...grant, rules, request, names: namesOf(rules[0]) };
    });
  }
}
