import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { count, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import type { OffboardJson, OffboardStep } from '../offboarding/json';
import { offboard } from '../offboarding/offboard';
import { captionAcross, commonJson, type Fleet, JOINED_BY_NAME, namesOf, type Read, readShare } from './join';
import { lacksBindings, type Part, partOf } from './part';

interface OffboardPart extends Part {
  own: OffboardJson;
}

export const offboardPart = defineQuestion({
  params: offboard.params,
  answer(context, params) {
    const { caption, json, nameHint } = offboard(context, params);
    const { user, found, suggestions, steps, access, serviceAccounts } = json();
    // That one cluster does not know them is no sign of a slip. The join says so where none does.
    const warnings = caption.warnings.filter(({ text }) => text !== nameHint);
    return {
      ...partOf(context, { ...caption, warnings }),
      own: { user, found, suggestions, steps, access, serviceAccounts },
    };
  },
});

type Placed = OffboardStep & { member: Read<OffboardPart> };

/** A step that several clusters need, as at the identity provider, is one row. */
export function offboardAcross(fleet: Fleet<OffboardPart>) {
  const [found = [], others = []] = [true, false].map((is) => fleet.read.filter(({ part }) => part.own.found === is));
  const user = (found[0] ?? others[0])?.part.own.user ?? '';
  const steps = fleet.read.flatMap((member) => member.part.own.steps.map((step): Placed => ({ ...step, member })));
  const rows = sortBy(
    groupBy(steps, ({ title, text, command }) => [title, text, command].join('\0')).values(),
    ([first]) => Number(first?.manual),
  ) as [Placed, ...Placed[]][];
  const title = found.length
    ? `${user} was found in ${namesOf(found)}; ${count(rows.length, 'step ends', 'steps end')} the access that was found`
    : `No user named “${user}” was found in ${readShare(fleet)}`;
  const caption = captionAcross(fleet, title, [JOINED_BY_NAME]);
  const suggestions = unique(others.flatMap(({ part }) => part.own.suggestions)).slice(0, 5);
  const searched = others.filter(({ part }) => !lacksBindings(part));
  const doubts = [
    found.length
      ? `Nothing that was read of ${namesOf(searched, 8)} names them.`
      : 'Check the spelling, and any prefix that the API server adds.',
    !found.length && suggestions.length > 0 && `Did you mean ${listed(suggestions, 5, 'or')}?`,
    'They may still have access through a group, or under another name, so the steps by hand apply.',
  ];
  const instead = found.length
    ? []
    : suggestions.map((name) => ({ label: `Offboard ${name}`, params: { user: name } }));
  if (searched.length) caption.warnings.push({ text: doubts.filter(present).join(' '), instead });
  const linkInto = ({ id, name }: Read<OffboardPart>): Cell => ({
    text: name,
    link: { path: '/offboard', params: { user } },
    cluster: id,
  });
  return {
    caption,
    table: new Table('Steps', rows, [
      {
        id: 'how',
        title: 'How',
        cell: ([{ manual }]) => (manual ? { text: 'by hand', tone: 'warn' } : { text: 'script', tone: 'info' }),
      },
      {
        id: 'step',
        title: 'Step',
        cell: ([{ manual, title: text, text: sub }]) => ({ text, sub: manual ? sub : undefined }),
      },
      {
        id: 'clusters',
        title: 'Clusters',
        cell: (same) => ({ text: '', items: same.map(({ member }) => linkInto(member)) }),
      },
    ]),
    json: () => ({
      ...commonJson(fleet, caption, ({ own }) => ({ ...own, steps: undefined })),
      user,
      found: found.length > 0,
      steps: steps.map(({ member, ...step }) => ({ ...step, cluster: member.name })),
    }),
  };
}
