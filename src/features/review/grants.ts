import { grantCell, unreadCell } from '../../answers/grants';
import { hideRefKey, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { principalOf } from '../../apiserver/principals';
import { groupBy, unique } from '../../model/collections';
import { fullName, isSameRef, parseRefKey, type Ref } from '../../model/ref';
import { listed } from '../../model/text';
import type { Cell, Section } from '../../model/view';
import { describePath } from '../paths/paths';
import { grantsBehind } from './bindings';
import { pathsToReviewed } from './holdings/holdings';
import { givenBy, type PermissionId } from './holdings/permissions';
import { areaOf } from './holdings/review';
import { WAYS, type Way, type Ways } from './holdings/ways';
import { reviewedIn } from './reviewed';
import { SCOPE_PARAMS } from './scope';
import { cellId, EVERY_NAMESPACE } from './tables';
import { essential, idsHeld, PERMISSION_WORDS, standsFor, WAY_WORDS } from './words';

/** Every grant is shown, since taking access away means removing them all. */
function reasonsFor(cluster: Cluster, subject: Ref, namespace: string | undefined, id: PermissionId, way: Way): Cell[] {
  const behind = grantsBehind(cluster, subject, [id], namespace ? [namespace] : []);
  const grants = behind.flatMap((grant) => {
    const rules = unique(givenBy(cluster, grant).flatMap((each) => (each.id === id ? each.rule : [])));
    return rules.length ? grantCell({ ...grant, rules }) : unreadCell(grant);
  });
  const own = principalOf(cluster, subject)?.subject;
  const path = way === 'path' && pathsToReviewed(cluster, id, namespace).find((each) => each.subject === own);
  return [...(path ? describePath(cluster, path) : []), ...grants];
}

/** Permissions that come through the same bindings share a section. */
function sectionsFor(
  cluster: Cluster,
  subject: Ref,
  namespace: string | undefined,
  shown: Ways,
  mark: (id: PermissionId) => string,
): Section[] {
  return WAYS.flatMap((way) => {
    const explained = idsHeld(shown, way).map((id) => ({
      id,
      items: reasonsFor(cluster, subject, namespace, id, way),
    }));
    const alike = groupBy(explained, ({ id, items }) => JSON.stringify([mark(id), items]));
    return Array.from(alike.values(), (same) => ({
      title: listed(
        same.map(({ id }) => PERMISSION_WORDS[id].title),
        same.length,
      ),
      verdict: {
        text: `${same[0] && mark(same[0].id)}${WAY_WORDS[way].label}`,
        tone: WAY_WORDS[way].tone,
      },
      items: same[0]?.items,
    }));
  });
}

const splitCell = (cell: string) => {
  const [namespace, ...key] = cell.split('/');
  return { namespace: namespace || undefined, key: key.join('/') };
};

const cellParam = textParam((cell, hiding) => {
  const { namespace = '', key } = splitCell(cell);
  return `${hiding.standIns.name(namespace)}/${hideRefKey(key, hiding, {})}`;
});

/** One cell of the review: why a person holds each permission in a namespace. */
export const reviewGrants = defineQuestion({
  params: { ...SCOPE_PARAMS, cell: cellParam },
  answer(context, { cell = '', ...params }) {
    const { cluster } = context;
    const { namespace, key } = splitCell(cell);
    const subject = parseRefKey(key);
    const { scope, peers } = reviewedIn(context, params);
    const person = peers.find(({ subjects }) => subjects.some((each) => isSameRef(each, subject)));
    const area = person && areaOf(person, namespace);
    const { ways = {}, gained = {}, lost = {} } = area ?? {};
    const before = scope.comparison?.before;
    const gone = before ? sectionsFor(before, subject, namespace, essential(before, lost), () => 'lost: ') : [];
    // A wider permission that is old must not hide what is new.
    const shown = { ...essential(cluster, ways), ...essential(cluster, gained) };
    const held = sectionsFor(cluster, subject, namespace, shown, (id) => (gained[id] ? 'gained: ' : ''));
    const places = unique([
      namespace ?? '',
      ...(person?.areas ?? []).flatMap(({ namespaces = [''] }) => namespaces),
    ]).sort();
    return {
      title: `${fullName(subject)} in ${namespace ?? EVERY_NAMESPACE}`,
      note: area ? standsFor(cluster, subject) : 'No binding was found that gives them sensitive access here.',
      sections: [
        ...held,
        ...gone.map((each): Section => ({ ...each, verdict: { text: each.verdict?.text ?? '', tone: 'good' } })),
      ],
      /** The other people of the row, and this person's other namespaces, as cells to choose. */
      peers: (person?.subjects ?? []).map((each) => ({ id: cellId(each, namespace), name: fullName(each) })),
      places: places.map((name) => ({ id: cellId(subject, name), name: name || EVERY_NAMESPACE })),
    };
  },
});
