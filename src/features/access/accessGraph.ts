import { grantCards, grantSteps, subjectCard, textCard } from '../../answers/cards';
import { type Chain, chainGraph, GRANT_COLUMNS } from '../../answers/chainGraph';
import { builtInGroup } from '../../answers/grants';
import { type Access, isLimited, isWhole } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { describeRules, describeTarget, EVERYTHING } from '../../apiserver/match';
import { covers, permissionsOf } from '../../apiserver/permissions';
import { unique } from '../../model/collections';
import type { Card } from '../../model/graph';
import { refKey } from '../../model/ref';
import type { Steps } from '../../model/steps';
import { isAnonymous, isEveryone } from '../../model/subjects';
import type { Caption } from '../../model/view';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { canOf, describeAccessScope } from './accessText';
import type { Restriction } from './restriction';
import { restrictionCell } from './restriction';

const isAnyone = ({ subject }: Access) => isEveryone(subject) || isAnonymous(subject);
const mayDoAnything = ({ grant }: Access) => Boolean(grant && covers(grant.rules, EVERYTHING));

/** Lower is riskier: everyone, then those who may do anything, then cluster-wide grants, and the platform's own last. */
export function accessRank(cluster: Cluster, access: Access): number {
  if (isAnyone(access)) return 0;
  if (isBuiltInSubject(cluster, access.subject)) return 4;
  return access.grant?.namespace ? 3 : mayDoAnything(access) ? 1 : 2;
}

function permissionCard(access: Access): Card {
  const { requests, grant, onlyNames, onlyIn, onlyIf, isUnknown } = access;
  const allowed = requests.length ? requests : permissionsOf(grant?.rules ?? []);
  const what = isUnknown ? ['unknown'] : [unique(allowed.map(({ verb }) => verb)), unique(allowed.map(describeTarget))];
  const id = [grant?.isAtAdmission ? 'scc' : grant ? grant.namespace : (onlyIn ?? onlyIf), onlyNames, ...what].join(
    '|',
  );
  return textCard(3, id, 'permission', describeAccessScope(access), canOf(access), {
    note: describeAccessScope(access),
    tone: isUnknown ? 'unknown' : isLimited(access) ? undefined : 'info',
  });
}

const limitedTo = (limit: string, text: string) =>
  textCard(3, `limited/${limit}`, 'permission', 'Limited permission', text);
const [SOME_NAMES, SOME_NAMESPACES] = [
  limitedTo('names', 'only for named objects'),
  limitedTo('namespaces', 'only in some namespaces'),
];

/** Where routes end. Their verbs differ, but a card for each mix would tangle the picture; the steps and the table have them. */
function outcomeCard(access: Access, ability: string, isAside: boolean): Card {
  if (access.isUnknown || !access.requests.length || (isLimited(access) && !isAside)) return permissionCard(access);
  if (!isLimited(access)) return textCard(3, 'whole', 'permission', 'Permission', ability, { tone: 'info' });
  return access.onlyNames || access.onlyIf ? SOME_NAMES : SOME_NAMESPACES;
}

function middleOf(access: Access): Card[] {
  const { grant, isUnknown } = access;
  const accent = mayDoAnything(access) && !isLimited(access) ? 'bad' : undefined;
  const facts = grant?.rules.map((rule) => `Rule: ${describeRules([rule])}`);
  const look: Partial<Card> = isUnknown && grant ? { tone: 'unknown', note: 'not read' } : { facts, accent };
  // On one card, a limited grant of a role would seem to go on to the whole permission.
  return grantCards(1, grant ?? access, look).map((card) =>
    isLimited(access) && !card.asEdge ? { ...card, id: `${card.id}/limited`, hint: 'limited' } : card,
  );
}

const REFUSED = textCard(3, 'refused', 'authorizer', 'Authorized', 'refused by SeedRestriction');

const subjectKey = ({ subject }: Access) => refKey(subject);

/** `ability` finishes "Who can". */
export function accessGraph(
  cluster: Cluster,
  caption: Caption,
  ability: string,
  items: Access[],
  restrictions: Map<Access, Restriction>,
  steps: Steps,
) {
  const builtIn = builtInGroup<Access>(cluster, ({ subject }) => subject);
  const whole = new Map(items.filter(isWhole).map((access) => [subjectKey(access), access]));
  const isAside = items.filter((each) => isLimited(each)).length > 3;
  const endOf = (access: Access) => outcomeCard(access, ability, isAside);
  /** A limited grant adds nothing to a whole one of the same subject, so it shares that one's edges. */
  const drawnAs = (access: Access) => (isAside && isLimited(access) && whole.get(subjectKey(access))) || access;
  function chain(access: Access): Chain {
    const { subject, grant, why = '' } = access;
    const [drawn, restriction] = [drawnAs(access), restrictions.get(access)];
    const [exact, end] = [permissionCard(access), restriction?.outcome === 'refuses' ? REFUSED : endOf(drawn)];
    const look: Partial<Card> = isAnyone(access)
      ? { tone: 'bad' }
      : { accent: mayDoAnything(access) && !isLimited(access) ? 'bad' : undefined };
    return {
      cards: [
        subjectCard(cluster, 0, subject, look),
        // On one card, what is refused would seem to go on to the permission.
        ...middleOf(drawn).map((card) =>
          end === REFUSED && !card.asEdge ? { ...card, id: `${card.id}/refused` } : card,
        ),
        ...(exact.id === end.id
          ? []
          : [{ ...exact, id: drawn === access ? exact.id : `${exact.id}/besides`, asEdge: 'plain' as const }]),
        end,
      ],
      style: isLimited(drawn) ? 'limited' : 'plain',
      steps: [
        ...(grant ? grantSteps(grant) : [{ text: access.by.title, sub: why }]),
        { text: `${access.isUnknown ? 'Permissions' : 'Can'} ${canOf(access)}`, sub: describeAccessScope(access) },
        ...(restriction
          ? [{ text: `SeedRestriction: ${restrictionCell(restriction).text}`, sub: restriction.why }]
          : []),
      ],
    };
  }
  return chainGraph(
    {
      caption,
      columns: [...GRANT_COLUMNS, { title: 'Permission', noun: 'permission' }],
      edgeMeaning: 'a binding',
      accentMeaning: 'can do anything',
      items,
      chain,
      outline: (access) => {
        const drawn = drawnAs(access);
        return {
          id: `0:${subjectKey(access)}`,
          column: 0,
          tail: [endOf(drawn)],
          style: isLimited(drawn) ? 'limited' : 'plain',
        };
      },
      groups: [
        {
          id: 'limited',
          adjective: 'partly allowed',
          holds: (access) => isAside && whole.size > 1 && isLimited(access) && !isAnyone(access),
        },
        { ...builtIn, holds: (access) => !isAnyone(access) && builtIn.holds(access) },
      ],
    },
    steps,
  );
}
