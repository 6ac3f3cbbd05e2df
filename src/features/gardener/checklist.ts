import { captionOf } from '../../answers/context';
import { destinationOf } from '../../answers/destination';
import { gardenNotes } from '../../answers/gardenNotes';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { kubectlFor, objectWord } from '../../formats/shell';
import { kubectlName } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { describeRef, ref, refOf } from '../../model/ref';
import { count, listed } from '../../model/text';
import type { Cell, Warning } from '../../model/view';
import { GARDEN_NAMESPACE, SEED_LABEL_PREFIX } from '../../model/wellKnown';
import { dependantsOf } from '../../plugins/gardener/referenceGraph';
import { KNOWN_FINALIZERS, type Obstacle, type ObstacleId, obstaclesOf } from '../../plugins/gardener/retirement';
import { managedSeedOf } from '../../plugins/gardener/topology';
import { gardenCell } from './gardenCells';
import type { SeedJson } from './json';
import { isRegistered, requireSeed } from './seedParam';

const STATES: Record<Obstacle['state'], Cell> = {
  blocks: { text: 'blocks', tone: 'bad', sub: 'the Seed cannot be deleted until this is done' },
  delays: { text: 'delays', tone: 'warn', sub: 'a deleted Seed waits for this' },
  'to-do': { text: 'to do', tone: 'info', sub: 'does not block the delete, but should be done' },
  clear: { text: 'clear', tone: 'good', sub: 'nothing to do' },
  unknown: { text: 'unknown', tone: 'unknown', sub: 'not read or not reported' },
};

interface Wording {
  title: string;
  why: string;
  /** They only read. */
  commands: string[];
}

function wordingsOf(cluster: Cluster, name: string): Record<ObstacleId, Wording> {
  const destination = destinationOf(cluster);
  // These only read, so where files name no context they go to the current one.
  const kubectl = kubectlFor({ ...destination, marks: [] });
  const list = (kind: Kind, field: string, value = name, ...more: string[]) =>
    kubectl('get', kubectlName(kind), ...more, '--field-selector', `${field}=${value}`);
  const show = (path: string) => [kubectl('get', objectWord(ref('Seed', name)), '-o', `jsonpath={${path}}`)];
  const managedSeed = managedSeedOf(cluster, name);
  const set = managedSeed?.metadata.ownerReferences?.find(({ kind }) => kind === 'ManagedSeedSet');
  const others =
    cluster.get('Seed', name)?.metadata.finalizers?.filter((each) => !KNOWN_FINALIZERS.includes(each)) ?? [];
  const inGarden = ['-n', GARDEN_NAMESPACE];
  const ownerCommands = [list(managedSeed ? 'ManagedSeed' : 'Gardenlet', 'metadata.name', name, ...inGarden)];
  return {
    scheduling: {
      title: 'Stop scheduling new Shoots to it',
      why: 'Set spec.settings.scheduling.visible to false in the gardenlet’s configuration. The gardenlet overwrites changes made to the Seed itself.',
      commands: show('.spec.settings.scheduling.visible'),
    },
    children: {
      title: 'Move or retire the Seeds that run on it',
      why: 'Each of them is a Shoot on this Seed. That Shoot can be migrated, but not deleted while its ManagedSeed exists.',
      commands: [kubectl('get', kubectlName('ManagedSeed'), ...inGarden, '-l', `${SEED_LABEL_PREFIX}${name}=true`)],
    },
    shoots: {
      title: 'Migrate or delete its Shoots',
      why: 'The delete is refused while any Shoot has this Seed in spec.seedName.',
      commands: [list('Shoot', 'spec.seedName', name, '-A')],
    },
    migrations: {
      title: 'Let migrations away from it finish',
      why: 'A Shoot that is leaving keeps this Seed in status.seedName, which also blocks the delete.',
      commands: [list('Shoot', 'status.seedName', name, '-A')],
    },
    gardenlet: {
      title: 'Keep its gardenlet running',
      why: 'Only the Seed’s own gardenlet removes the finalizer “gardener”. If the gardenlet is down, the Seed stays.',
      commands: show('.status.conditions[?(@.type=="GardenletReady")].status'),
    },
    owner: cluster.lacks(ref('Seed', name))
      ? {
          title: 'Remove what would register it',
          why: 'A gardenlet registers its Seed when it starts, so delete the ManagedSeed or Gardenlet that deploys it.',
          commands: ownerCommands,
        }
      : {
          title: managedSeed
            ? 'Delete its ManagedSeed, not the Seed'
            : 'Delete the Seed, then what deploys its gardenlet',
          why: managedSeed
            ? `The parent’s gardenlet then deletes the Seed and removes its gardenlet.${set ? ` Scale down ManagedSeedSet ${set.name} to do so, or it creates a new one.` : ''}`
            : 'A gardenlet registers its Seed again when it starts. So once the Seed is gone, remove the gardenlet and any Gardenlet object.',
          commands: ownerCommands,
        },
    'backup-entries': {
      title: 'Wait for the BackupEntries in its buckets',
      why: 'A bucket cannot be deleted while an entry names it, and the entry of a deleted Shoot may stay for a grace period.',
      commands: dependantsOf(cluster, name, 'BackupBucket').map((bucket) =>
        list('BackupEntry', 'spec.bucketName', bucket.name, '-A'),
      ),
    },
    'backup-buckets': {
      title: 'Wait for its BackupBuckets',
      why: 'The gardenlet deletes the Seed’s own bucket, with the backups in it. Any other bucket on this Seed holds the finalizer until someone deletes it.',
      commands: [list('BackupBucket', 'spec.seedName')],
    },
    extensions: {
      title: 'Wait for its ControllerInstallations',
      why: 'Gardener removes each once nothing needs it, and then releases the finalizer core.gardener.cloud/controllerregistration.',
      commands: [list('ControllerInstallation', 'spec.seedRef.name')],
    },
    finalizers: {
      title: 'Have any other finalizers removed',
      why: others.length
        ? `Only their owners remove ${listed(others, others.length)}.`
        : 'Any finalizer that is not Gardener’s holds the Seed until its owner removes it.',
      commands: show('.metadata.finalizers'),
    },
  };
}

function headline(name: string, obstacles: Obstacle[], isLeaving: boolean): string {
  const shoots = obstacles.flatMap(({ id, objects }) => (id === 'shoots' || id === 'migrations' ? objects : [])).length;
  if (shoots) return `Seed ${name} cannot be deleted yet: ${count(shoots, 'Shoot uses', 'Shoots use')} it`;
  if (obstacles.some(({ id, state }) => id === 'gardenlet' && state === 'blocks'))
    return `Seed ${name} cannot be removed yet: its gardenlet is not ready`;
  if (obstacles.some(({ id, state }) => id === 'shoots' && state === 'unknown'))
    return `Shoots that were not read may block deleting Seed ${name}`;
  const left = obstacles.filter(({ state }) => state !== 'clear').length;
  return `${isLeaving ? `Seed ${name} is being deleted` : `No Shoot blocks deleting Seed ${name}`}${left ? `; ${count(left, 'step')} to check` : ''}`;
}

function unregisteredWarning(cluster: Cluster, name: string): Warning {
  const owner = managedSeedOf(cluster, name) ?? cluster.get('Gardenlet', name, GARDEN_NAMESPACE);
  const cause = owner ? ` ${describeRef(refOf(owner))} exists, so its gardenlet may still register one.` : '';
  return { text: `There is no Seed object to delete.${cause} Only the steps that may still apply are listed.` };
}

/** What it takes to put a Seed out of service. */
export const seedChecklist = defineQuestion({
  params: { name: nameParam },
  answer(context, params) {
    const { cluster } = context;
    const name = requireSeed(cluster, params.name);
    const wordings = wordingsOf(cluster, name);
    const obstacles = obstaclesOf(cluster, name);
    const steps = obstacles.map((obstacle, index) => ({ ...obstacle, ...wordings[obstacle.id], number: index + 1 }));
    const shown = ({ objects }: Obstacle) => objects.filter((each) => each.kind !== 'Seed' || each.name !== name);
    const isLeaving = Boolean(cluster.get('Seed', name)?.metadata.deletionTimestamp);
    const registered = isRegistered(cluster, name);
    const title = registered
      ? headline(name, obstacles, isLeaving)
      : registered === false
        ? `Seed ${name} is not registered`
        : `Seed ${name} was not read, and may not be registered`;
    return {
      caption: captionOf(
        context,
        title,
        [...gardenNotes(cluster), 'The commands change nothing.'],
        registered === false ? [unregisteredWarning(cluster, name)] : [],
      ),
      legend: Object.entries(STATES).flatMap(([id, cell]) => (steps.some(({ state }) => state === id) ? cell : [])),
      table: new Table('Taking it out of service', steps, [
        {
          id: 'step',
          title: 'Step',
          cell: ({ number, title, why }) => ({ text: `${number}. ${title}`, sub: why }),
          sort: ({ number }) => number,
        },
        { id: 'state', title: 'State', cell: ({ state }) => ({ ...STATES[state], sub: undefined }) },
        {
          id: 'objects',
          title: 'Objects',
          cell: (step) => ({ text: '', items: shown(step).map((each) => gardenCell(each)) }),
        },
        {
          id: 'command',
          title: 'Command to check',
          cell: ({ commands }) => ({ text: '', items: commands.map((text) => ({ text, mono: true })) }),
        },
      ]),
      json: (): SeedJson => ({ name, registered, steps: steps.map(({ number: _, ...step }) => step) }),
    };
  },
});
