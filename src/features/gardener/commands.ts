import type { Commands } from '../../terminal/command';
import { outputOption } from '../../terminal/options';
import { seedChecklist } from './checklist';
import { seedReach } from './seedReach';
import { seeds } from './seeds';

interface Options {
  reach?: boolean;
}

export function addGardenerCommands({ command, printing }: Commands): void {
  command('seeds', 'show who may delete each Gardener Seed', 'seeds -f garden.json')
    .addOption(outputOption())
    .action(printing((context) => seeds(context)));
  command('seed <name>', 'list what must happen before a Seed can be deleted', 'seed aws-eu1 --reach --demo')
    .option('--reach', 'show what an attacker gets from its gardenlet instead')
    .addOption(outputOption())
    .action(printing<Options>((context, { reach }, [name]) => (reach ? seedReach : seedChecklist)(context, { name })));
}
