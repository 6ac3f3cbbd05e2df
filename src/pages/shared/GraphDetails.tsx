import { unique, uniqueBy } from '../../model/collections';
import { RBAC_KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { isSubject, refKey } from '../../model/ref';
import { count, escapeControls, formatNumber } from '../../model/text';
import { type Card, type Graph, linkTo, type Route } from '../../model/view';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Button } from '../../ui/controls';

interface Props {
  graph: Graph;
  selected: string | undefined;
  routes: Route[];
  onOpen(id: string | undefined): void;
}

const MOST_REASONS = 12;
const WITHOUT_PAGE = ['ManagedSeed', 'Shoot'];

function CardLinks({ card: { ref } }: { card: Card }) {
  const { href } = useView();
  if (!ref || WITHOUT_PAGE.includes(ref.kind)) return null;
  const isRemovable = isSubject(ref) || RBAC_KINDS.includes(ref.kind as Kind);
  return (
    <>
      <a className="button" href={href(linkTo(ref))}>
        Open
      </a>
      {isRemovable && (
        <a className="button" href={href({ path: '/changes', params: { without: refKey(ref) } })}>
          What if it is removed?
        </a>
      )}
    </>
  );
}

/** The side panel: the selected object and the rules behind it, or else what can be expanded. */
export function GraphDetails({ graph, selected, routes, onOpen }: Props) {
  const card = graph.cards.find(
    ({ id }) => id === (routes.some((route) => route.id === selected) ? routes[0]?.cards[0] : selected),
  );
  if (card) {
    const reasons = unique(routes.flatMap(({ why }) => why));
    const more =
      reasons.length > MOST_REASONS ? [`and ${formatNumber(reasons.length - MOST_REASONS)} more, in the table`] : [];
    const items = (texts: string[]) => texts.map((text) => ({ text }));
    return (
      <>
        <Sections
          sections={[
            { title: card.name, text: card.kind, items: items(card.facts ?? []) },
            ...(reasons.length ? [{ title: 'Why', items: items([...reasons.slice(0, MOST_REASONS), ...more]) }] : []),
          ]}
        />
        <CardLinks card={card} />
      </>
    );
  }
  const expandable = uniqueBy(
    graph.cards.flatMap(({ expand }) => expand ?? []),
    ({ id }) => id,
  );
  const drawn = count(graph.routes.filter(({ style }) => style !== 'collapsed').length, 'path');
  const text = selected
    ? 'The selection is in a collapsed card, or is not in this snapshot.'
    : 'Select a card to light its paths and see the rule behind each. By keyboard, use the table.';
  return (
    <>
      <Sections sections={[{ title: `${drawn} drawn`, text }]} />
      {expandable.map(({ id, label }) => (
        <Button key={id} onClick={() => onOpen(id)}>
          {escapeControls(label)}
        </Button>
      ))}
      {graph.expanded.length > 0 && <Button onClick={() => onOpen(undefined)}>Collapse again</Button>}
    </>
  );
}
