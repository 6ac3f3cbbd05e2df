import { type Command, Option } from 'commander';
import { InputError } from '../../model/errors';
import type { Params } from '../../model/view';
import { once, repeated } from '../../terminal/options';
import { joinGroups } from '../access/caller';

export interface DeployerOptions {
  as?: string;
  asGroup?: string[];
  serverSide?: boolean;
  helm?: string;
}

/** As with kubectl and Helm, objects that name no namespace go into that of -n, or of the release. */
function placeManifests(command: Command): void {
  const { namespace, helm } = command.opts<{ namespace?: string; helm?: string }>();
  const [root, place] = [command.parent ?? command, namespace ?? helm];
  if (place && root.getOptionValueSource('defaultNamespace') !== 'cli')
    root.setOptionValueWithSource('defaultNamespace', place, 'cli');
}

export const withDeployerOptions = (command: Command): Command =>
  command
    .option('--as <user>', 'who applies the manifests of --apply', once)
    .option('--as-group <group>', 'a further group of that user; repeatable', repeated)
    .option('--server-side', 'it uses kubectl apply --server-side')
    .addOption(
      new Option('--helm <namespace>', 'it uses Helm, with the release in this namespace').conflicts('serverSide'),
    )
    .hook('preAction', placeManifests);

export function deployerParams({ as, asGroup, serverSide, helm }: DeployerOptions): Params {
  if (!as && (as !== undefined || asGroup || serverSide || helm))
    throw new InputError('Say who applies the manifests, with --as USER.');
  const tool = helm !== undefined ? 'helm' : serverSide ? 'server-side' : undefined;
  return { as, groups: joinGroups(asGroup ?? []), tool, release: helm };
}
