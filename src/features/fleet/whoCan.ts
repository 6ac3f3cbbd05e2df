import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { groupBy, present, sortBy, unique, uniqueBy } from '../../model/collections';
import { describeRef, type Ref, refKey } from '../../model/ref';
import { canonical, group, user } from '../../model/subjects';
import { listed } from '../../model/text';
import { type Cell, linkTo } from '../../model/view';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { countByKind } from '../access/headline';
import type { SubjectAccessJson } from '../access/json';
import { REQUEST_PARAMS } from '../access/request';
import { whoCan } from '../access/whoCan';
import {
  captionAcross,
  clusterColumns,
  commonJson,
  type Fleet,
  ifInGroup,
  JOINED_BY_NAME,
  likelyGroups,
  loginGroups,
  namesCell,
  nothingIn,
  type Read,
  readShare,
} from './join';
import { type Directory, directoryOf, type Part, partOf } from './part';

/** Strongest first. Each is a field of who-can's JSON. */
const EXTENTS = ['subjects', 'limited', 'unknown'] as const;
type Extent = (typeof EXTENTS)[number];

interface Holding {
  subject: Ref;
  extent: Extent;
  why: string;
  isBuiltIn: boolean;
}

interface WhoCanPart extends Part {
  ability: string;
  directory: Directory;
  /** The strongest of each subject. */
  holdings: Map<string, Holding>;
  own: Record<Extent, SubjectAccessJson[]>;
}

function describeGrants({ grants }: SubjectAccessJson): string {
  const texts = grants.map((grant) => {
    const giver = 'binding' in grant && grant.binding ? describeRef(grant.binding) : grant.by;
    const refusal = [grant.seedRestriction, grant.sccAdmission].some((each) => each && each.outcome !== 'passes');
    const limits = [grant.limit, refusal && 'admission may refuse'].filter(present);
    return limits.length ? `${giver} (${limits.join('; ')})` : (giver ?? '');
  });
  return listed(unique(texts), 2);
}

export const whoCanPart = defineQuestion({
  params: REQUEST_PARAMS,
  answer(context, params) {
    const answer = whoCan(context, params);
    const { subjects, limited, unknown } = answer.json();
    const own = { subjects, limited, unknown };
    const holdings = EXTENTS.flatMap((extent) =>
      own[extent].flatMap((access): Holding[] => [
        {
          subject: canonical(access.subject),
          extent,
          why: describeGrants(access),
          isBuiltIn: isBuiltInSubject(context.cluster, access.subject),
        },
        ...(access.members ?? []).map((name) => ({
          subject: user(name),
          extent,
          why: `as a member of ${access.subject.name}`,
          isBuiltIn: false,
        })),
      ]),
    );
    const strongest = uniqueBy(holdings, ({ subject }) => refKey(subject));
    return {
      ...partOf(context, answer.caption),
      ability: answer.brief,
      directory: directoryOf(context),
      holdings: new Map(strongest.map((each) => [refKey(each.subject), each])),
      own,
    };
  },
});

interface Row {
  subject: Ref;
  /** Set for a service account, which belongs to one cluster. */
  home?: Read<WhoCanPart>;
  holdings: Holding[];
}

const WORDS: Record<Extent, Cell> = {
  subjects: { text: 'yes', tone: 'bad' },
  limited: { text: 'in part', tone: 'warn' },
  unknown: { text: 'unknown', tone: 'unknown' },
};

export function whoCanAcross(fleet: Fleet<WhoCanPart>) {
  const likely = likelyGroups(fleet);
  const all = fleet.read.flatMap((member) =>
    Array.from(member.part.holdings, ([key, holding]) => {
      const home = holding.subject.kind === 'ServiceAccount' ? member : undefined;
      return { key: `${home?.id} ${key}`, holding, home };
    }),
  );
  const rows = sortBy(
    Array.from(groupBy(all, ({ key }) => key).values(), (same): Row => {
      const holdings = same.map(({ holding }) => holding);
      return { subject: holdings[0]?.subject as Ref, home: same[0]?.home, holdings };
    }),
    ({ subject, home, holdings }) =>
      [
        Number(holdings.every(({ isBuiltIn }) => isBuiltIn)),
        Math.min(...holdings.map(({ extent }) => EXTENTS.indexOf(extent))),
        Number(Boolean(home)),
        refKey(subject),
      ].join(),
  );

  /** By name, or as anyone who logs in. */
  function holdingIn({ subject, home }: Row, { id, part }: Read<WhoCanPart>): Holding | undefined {
    if (home) return home.id === id ? part.holdings.get(refKey(subject)) : undefined;
    const ofEveryone = loginGroups(subject, part).flatMap((name) => {
      const holding = part.holdings.get(refKey(group(name)));
      return holding ? { ...holding, why: `like everyone in ${name}` } : [];
    });
    const held = [part.holdings.get(refKey(subject)), ...ofEveryone].filter(present);
    return sortBy(held, ({ extent }) => EXTENTS.indexOf(extent))[0];
  }

  function cell(row: Row, member: Read<WhoCanPart>): Cell {
    if (row.home && row.home.id !== member.id) return { text: '' };
    const holding = holdingIn(row, member);
    if (holding) return { ...WORDS[holding.extent], sub: holding.why, link: linkTo(row.subject) };
    const through = likely(row.subject, member.part).find((name) => member.part.holdings.has(refKey(group(name))));
    return through ? ifInGroup(through) : nothingIn(member.part);
  }

  const able = rows.filter(({ holdings }) => holdings.some(({ extent }) => extent === 'subjects'));
  const ability = fleet.read[0]?.part.ability;
  const can = ability ? `can ${ability}` : 'can make requests without logging in';
  const who = able.length ? countByKind(able.map(({ subject }) => subject)) : 'no one was found who';
  const caption = captionAcross(fleet, `Across ${readShare(fleet)}, ${who} ${can}`, [JOINED_BY_NAME]);
  const whoCell = ({ subject, home, holdings }: Row) =>
    namesCell(
      [subject],
      [home && `in ${home.name}`, holdings.every(({ isBuiltIn }) => isBuiltIn) && 'built in']
        .filter(present)
        .join(' · '),
    );
  return {
    caption,
    table: new Table('Who can, in each cluster', rows, [
      { id: 'subject', title: 'Who', cell: whoCell },
      ...clusterColumns(fleet, cell),
    ]),
    json: () => ({
      ...commonJson(fleet, caption, ({ own }) => own),
      ...Object.fromEntries(
        EXTENTS.map((extent) => [
          extent,
          rows.flatMap((row) => {
            const clusters = fleet.read.filter((member) => holdingIn(row, member)?.extent === extent);
            return clusters.length ? { subject: row.subject, clusters: clusters.map(({ name }) => name) } : [];
          }),
        ]),
      ),
    }),
  };
}
