import type { Commands } from '../../terminal/command';
import { outputOption } from '../../terminal/options';
import { sccs } from './sccs';

export function addOpenshiftCommands({ command, printing }: Commands): void {
  command('sccs', 'list the OpenShift SCCs that each service account may use', 'sccs --demo')
    .addOption(outputOption())
    .action(printing((context) => sccs(context)));
}
