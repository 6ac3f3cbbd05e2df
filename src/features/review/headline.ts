import { present } from '../../model/collections';
import { count, formatNumber, listed } from '../../model/text';
import { holdsBy, isSoftware, type Peers, type Risk } from './peers';
import type { Reviewed } from './reviewed';
import { PERMISSION_WORDS } from './words';

const sizeOf = (rows: Peers[]) => rows.reduce((sum, { subjects }) => sum + subjects.length, 0);

/** "3 people and 1 group", with the form of the verb that goes with it. */
function saying(rows: Peers[], one: string, many = one): string | undefined {
  const [people, groups] = ['person', 'group'].map((wanted) => sizeOf(rows.filter(({ sort }) => sort === wanted)));
  const who = [people && count(people, 'person', 'people'), groups && count(groups, 'group')].filter(present);
  return who.length ? `${listed(who)} ${sizeOf(rows) === 1 ? one : many}` : undefined;
}

const withoutSoftware = (peers: Peers[]) => peers.filter((row) => !isSoftware(row));

export function headlineOf({ scope, peers, isPartial }: Reviewed): string {
  if (scope.isVoid) return isPartial ? 'No namespace found to review' : 'No namespace to review';
  const rows = withoutSoftware(peers);
  const isDirect = ({ areas }: Peers) => areas.some((area) => holdsBy(area, 'direct'));
  const direct = rows.filter(isDirect);
  const indirect = rows.filter((row) => !isDirect(row) && row.areas.some((area) => holdsBy(area, 'path')));
  const [only, second] = scope.permissions;
  const can = only && !second ? `can ${PERMISSION_WORDS[only].ability}` : undefined;
  const place = scope.place ? ` in ${scope.place}` : '';
  const holders = saying(direct, can ?? 'has sensitive access', can ?? 'have sensitive access');
  const others = indirect.length ? `, and ${formatNumber(sizeOf(indirect))} more by escalation` : '';
  const floor = isPartial ? 'At least ' : '';
  if (holders) return `${floor}${holders}${place}${others}`;
  const escalating = saying(indirect, can ?? 'can get sensitive access');
  return escalating ? `${escalating}${place} by escalation` : `No one found with full sensitive access${place}`;
}

/** What the headline leaves out, so that the two account for every row. */
export function summaryOf({ peers }: Reviewed): string {
  const rows = withoutSoftware(peers);
  const at = (wanted: Risk) => rows.filter(({ risk }) => risk === wanted);
  const groups = sizeOf(rows.filter(({ sort, risk }) => sort === 'group' && risk !== 'none'));
  const [components, clients] = ['component', 'client'].map((wanted) =>
    sizeOf(peers.filter(({ sort }) => sort === wanted)),
  );
  return [
    saying(at('admin'), 'is cluster-admin.', 'are cluster-admin.'),
    saying(at('becomesAdmin'), 'can become cluster-admin.'),
    saying(at('limited'), 'has access only to named objects.', 'have access only to named objects.'),
    saying(at('unknown'), 'may have access that could not be checked.'),
    saying(at('none'), 'has lost sensitive access.', 'have lost sensitive access.'),
    groups && `The members of ${count(groups, 'group')} are not known.`,
    components &&
      `${count(components, 'control plane component is', 'control plane components are')} listed after the people.`,
    clients && `${count(clients, 'gardenlet or extension is', 'gardenlets and extensions are')} listed last.`,
  ]
    .filter(present)
    .join(' ');
}
