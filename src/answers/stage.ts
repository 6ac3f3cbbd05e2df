import { Aliases } from '../engine/anonymize/aliases';
import { hideNames } from '../engine/anonymize/hideNames';
import { withManifests, without } from '../engine/changes/whatIf';
import { Cluster } from '../engine/cluster';
import { exists } from '../engine/escalation/actors';
import { parseRelease } from '../engine/gardener/settings';
import { parseVersion } from '../engine/psa/policy';
import { type Lens, SYNC_MODES } from '../model/assumptions';
import { once } from '../model/collections';
import { parseRefKey } from '../model/ref';
import type { Snapshot, Workspace } from '../model/snapshot';
import { oneOf, type Scene } from './kit/scene';

/** Turns what is loaded, and how it is looked at, into a scene. Stand-in names last as long as the stage. */
export class Stage {
  private readonly aliases = new Aliases();
  private readonly hidden = once((snapshot: Snapshot) => hideNames(snapshot, this.aliases));

  /** The snapshots as the lens shows them, which is also how they are saved. */
  shown({ current, baseline, manifests }: Workspace, { hideNames: isHidden }: Lens): Workspace {
    if (!isHidden) return { current, baseline, manifests };
    return {
      current: this.hidden(current),
      baseline: baseline && this.hidden(baseline),
      manifests: manifests && this.hidden(manifests),
    };
  }

  scene(workspace: Workspace, lens: Lens): Scene {
    oneOf(SYNC_MODES, lens.syncMode, 'sync mode');
    parseVersion(lens.pssVersion);
    if (lens.gardenerVersion) parseRelease(lens.gardenerVersion);
    const { current, baseline, manifests } = this.shown(workspace, lens);
    const removed = lens.without ?? [];
    const scene: Scene = { cluster: new Cluster(current, lens), baseline: baseline && new Cluster(baseline, lens) };
    if (!manifests && !removed.length) return scene;
    const applied = withManifests(current, manifests?.objects ?? []);
    const before = manifests ? new Cluster(applied) : scene.cluster;
    return {
      ...scene,
      cluster: new Cluster(without(applied, removed), lens),
      whatIf: {
        original: scene.cluster,
        removed: removed.map(parseRefKey),
        missing: removed.map(parseRefKey).filter((target) => !exists(before, target)),
        manifests: manifests && (lens.hideNames ? 'manifests' : manifests.source.name),
      },
    };
  }
}
