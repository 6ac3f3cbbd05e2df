import { cached, unique } from '../model/collections';
import { type Gap, noteGaps } from '../model/gaps';
import { KINDS, RBAC_KINDS } from '../model/kinds';
import { causesOf } from '../model/lossCauses';
import type { Kind } from '../model/objects';
import {
  isUnlisted,
  type KindCoverage,
  losesInput,
  type Notice,
  ONLY_A_SAMPLE,
  type Snapshot,
} from '../model/snapshot';
import { listed } from '../model/text';

/** The gaps of one kind, and where each applies. */
interface KindGaps {
  unlisted?: { gap: Gap; readIn: Set<string> };
  /** One for each cause. */
  dropped: { gap: Gap; onlyIn?: Set<string | undefined> }[];
  /** For a role that a binding names and that is not in the snapshot. */
  ofRole?: Gap;
}

const NONE: Gap[] = [];

function describeState({ state, reason = 'not read', namespaces = [], inferred, isSample }: KindCoverage): string {
  if (state !== 'partial') return reason;
  if (isSample) return ONLY_A_SAMPLE;
  return inferred ? `the files seem to cover only ${listed(namespaces)}` : `read only in ${listed(namespaces)}`;
}

/** The one place that decides what is unknown. Every look-up in a cluster passes through it. */
export class Coverage {
  private readonly kinds = new Map<Kind, KindGaps>();
  private readonly losses: Notice[];
  private readonly isManifests: boolean;
  private hasAllRoles?: boolean;
  private readonly custom: { gap: Gap; onlyIn?: string }[];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly holdsDefaultRoles: boolean,
    private readonly isOfBaseline?: true,
    /** For an excerpt. */
    private readonly whole?: Coverage,
  ) {
    this.losses = snapshot.notices.filter(losesInput);
    this.isManifests = snapshot.source.type === 'manifests';
    this.custom = snapshot.notices.filter(isUnlisted).map(({ message, namespace }) => ({
      gap: {
        kind: 'Workload',
        state: 'failed',
        reason: message.replace(/\.$/, ''),
        cause: 'unlisted',
        ...(isOfBaseline && { isOfBaseline }),
      },
      onlyIn: namespace,
    }));
  }

  /** Notes the custom kinds whose workloads were not read there. */
  checkCustom(namespace: string): void {
    for (const { gap, onlyIn } of this.custom) if (!onlyIn || onlyIn === namespace) noteGaps([gap]);
  }

  /** Notes what could hide an object of this kind: in one namespace, or without one, anywhere. */
  check(kind: Kind, namespace?: string): Gap[] {
    const gaps = this.gapsOf(kind, namespace);
    noteGaps(gaps);
    return gaps;
  }

  /** Notes what could have replaced an object that was found. */
  checkDropped(kind: Kind, namespace?: string): void {
    if (this.losses.length) noteGaps(this.droppedIn(kind, namespace));
  }

  /** Why a bound role that is not in the snapshot may exist all the same. Manifests bind roles that only the cluster has. */
  gapsOfRole(kind: Kind, namespace?: string): Gap[] {
    const { ofRole } = this.of(kind);
    // That an operator may bring the role says no more than that the cluster may have it.
    const gaps = this.gapsOf(kind, namespace).filter(
      ({ cause, installers }) => cause !== 'undeclared' && !(ofRole && installers),
    );
    return gaps.length || !ofRole ? gaps : [ofRole];
  }

  get readsAllRoles(): boolean {
    this.hasAllRoles ??= !this.gapsOfRole('ClusterRole').length && !this.gapsOfRole('Role').length;
    return this.hasAllRoles;
  }

  /** Whether the snapshot holds what the server and its controllers made of a kind, which manifests never do. */
  showsStored(kind: Kind, namespace?: string): boolean {
    return !this.check(kind, namespace).length && !this.isManifests;
  }

  /** Whether an object's absence can count as a change. One dropped object does not void a comparison. */
  lists(kind: Kind, namespace?: string): boolean {
    return this.unlistedIn(kind, namespace).every(({ cause }) => cause === 'undeclared');
  }

  private gapsOf(kind: Kind, namespace?: string): Gap[] {
    const unlisted = this.unlistedIn(kind, namespace);
    return this.losses.length ? [...unlisted, ...this.droppedIn(kind, namespace)] : unlisted;
  }

  /** Why the kind's list may be short, apart from what was lost of it. It notes nothing. */
  unlistedIn(kind: Kind, namespace?: string): Gap[] {
    const { unlisted } = ((namespace && this.whole) || this).of(kind);
    return !unlisted || (namespace && unlisted.readIn.has(namespace)) ? NONE : [unlisted.gap];
  }

  private droppedIn(kind: Kind, namespace?: string): Gap[] {
    const { dropped } = this.of(kind);
    return dropped.flatMap(({ gap, onlyIn }) => (namespace && onlyIn?.has(namespace) === false ? NONE : gap));
  }

  private of(kind: Kind): KindGaps {
    return this.kinds.get(kind) ?? cached(this.kinds, kind, () => this.build(kind));
  }

  private build(kind: Kind): KindGaps {
    const coverage = this.snapshot.coverage[kind];
    const { state, namespaces } = coverage;
    const gap = (fields: Omit<Gap, 'kind'>): Gap => ({
      kind,
      ...fields,
      ...(this.isOfBaseline && { isOfBaseline: true }),
    });
    const gaps: KindGaps = { dropped: [] };
    if (state !== 'read' && state !== 'absent') {
      const cause = state !== 'missing' ? 'lost' : this.isManifests ? 'undeclared' : 'not-in-files';
      gaps.unlisted = { gap: gap({ state, reason: describeState(coverage), cause }), readIn: new Set(namespaces) };
    }
    const losses = this.losses.filter((loss) => (loss.kind ? loss.kind === kind : state !== 'absent'));
    for (const { reason, installers, notices } of causesOf(losses)) {
      const places = notices.every(({ namespace }) => namespace)
        ? unique(notices.flatMap(({ namespace }) => namespace ?? []))
        : undefined;
      // What is installed in one namespace may give its accounts roles in any other.
      const isPlaced =
        !(installers && RBAC_KINDS.some((each) => each === kind)) && (KINDS[kind].namespaced || kind === 'Namespace');
      gaps.dropped.push({
        gap: gap({
          state: 'incomplete',
          reason,
          cause: 'lost',
          ...(notices.every((each) => each.isOnBothSides) && { isOnBothSides: true }),
          ...(installers && { installers }),
          ...(installers && places && { installedIn: places }),
        }),
        onlyIn: isPlaced && places ? new Set(places) : undefined,
      });
    }
    if (this.isManifests && !this.holdsDefaultRoles)
      gaps.ofRole = gap({ state: 'missing', reason: 'a bound role is not in the manifests', cause: 'not-in-files' });
    return gaps;
  }
}
