import { withManifests, without } from '../engine/changes/whatIf';
import { Cluster } from '../engine/cluster';
import { exists } from '../engine/escalation/principals';
import { parseRelease } from '../engine/gardener/settings';
import { Aliases } from '../engine/hiding/aliases';
import { hideNames } from '../engine/hiding/hideNames';
import { parseVersion } from '../engine/podSecurity/policy';
import { SYNC_MODES, type ViewOptions } from '../model/assumptions';
import { memoize } from '../model/collections';
import { parseRefKey } from '../model/ref';
import type { Snapshot, Workspace } from '../model/snapshot';
import { oneOf, type QueryContext } from './shared/context';

/** Turns what is loaded, and how it is looked at, into a context. Stand-in names last as long as the stage. */
export class Stage {
  private readonly aliases = new Aliases();
  private readonly hidden = memoize((snapshot: Snapshot) => hideNames(snapshot, this.aliases));

  /** The snapshots as the options shows them, which is also how they are saved. */
  shown({ current, baseline, manifests }: Workspace, { hideNames: isHidden }: ViewOptions): Workspace {
    if (!isHidden) return { current, baseline, manifests };
    return {
      current: this.hidden(current),
      baseline: baseline && this.hidden(baseline),
      manifests: manifests && this.hidden(manifests),
    };
  }

  context(workspace: Workspace, options: ViewOptions): QueryContext {
    oneOf(SYNC_MODES, options.syncMode, 'sync mode');
    parseVersion(options.pssVersion);
    if (options.gardenerVersion) parseRelease(options.gardenerVersion);
    const { current, baseline, manifests } = this.shown(workspace, options);
    const removed = options.without ?? [];
    const context: QueryContext = {
      cluster: new Cluster(current, options),
      baseline: baseline && new Cluster(baseline, options),
    };
    if (!manifests && !removed.length) return context;
    const applied = withManifests(current, manifests?.objects ?? []);
    const before = manifests ? new Cluster(applied) : context.cluster;
    return {
      ...context,
      cluster: new Cluster(without(applied, removed), options),
      whatIf: {
        original: context.cluster,
        removed: removed.map(parseRefKey),
        missing: removed.map(parseRefKey).filter((target) => !exists(before, target)),
        manifests: manifests && (options.hideNames ? 'manifests' : manifests.source.name),
      },
    };
  }
}
