import { ImageDown, X } from 'lucide-react';
import { useState } from 'react';
import { unique } from '../model/collections';
import type { Card, Graph, Route } from '../model/graph';
import { RBAC_KINDS } from '../model/kinds';
import type { Kind } from '../model/objects';
import { fullName, isSubject, refKey } from '../model/ref';
import { count, escapeControls, formatNumber } from '../model/text';
import { linkTo, nameCell } from '../model/view';
import { useView } from '../state/view';
import { CellView, keyed } from '../ui/content';
import { Button } from '../ui/controls';
import { drawRoute } from '../ui/graph/draw';
import { iconOf } from '../ui/graph/icons';
import { Menu } from '../ui/overlays';
import { pictureExports } from './exports';

interface Props {
  graph: Graph;
  selected: string;
  routes: Route[];
}

const FIRST = { choices: 8, routes: 3 };

const cardOf = ({ cards }: Graph, id: string | undefined) => cards.find((card) => card.id === id);
const startsOf = (graph: Graph, routes: Route[]) =>
  unique(routes.flatMap(({ cards }) => cardOf(graph, cards[0]) ?? []));
const nameOf = (card: Card | undefined) => (card?.ref ? fullName(card.ref) : (card?.name ?? ''));

function CardLinks({ card: { ref } }: { card: Card }) {
  const { href } = useView();
  if (!ref) return null;
  return (
    <div className="row">
      <a className="button" href={href(linkTo(ref))}>
        Open
      </a>
      {(isSubject(ref) || RBAC_KINDS.includes(ref.kind as Kind)) && (
        <a className="button" href={href({ path: '/changes', params: { without: refKey(ref) } })}>
          What if it is removed?
        </a>
      )}
    </div>
  );
}

function useFirst<T>(items: T[], amount: number) {
  const [isWhole, setWhole] = useState(false);
  const more = !isWhole && items.length > amount && (
    <Button onClick={() => setWhole(true)}>Show {formatNumber(items.length - amount)} more</Button>
  );
  return [isWhole ? items : items.slice(0, amount), more] as const;
}

function Choices({ title, cards }: { title: string; cards: Card[] }) {
  const { set } = useView();
  const [shown, more] = useFirst(
    cards.filter(({ rest }) => !rest),
    FIRST.choices,
  );
  const unlisted = cards.reduce((sum, { rest = 0 }) => sum + rest, 0);
  return (
    <div className="stack route">
      {shown.length > 0 && <h3>{title}</h3>}
      <ul className="choices">
        {shown.map(({ id, icon, name, kind }) => {
          const { Icon } = iconOf(icon);
          return (
            <li key={id}>
              <button type="button" onClick={() => set({ selected: id })}>
                <Icon size={15} aria-hidden />
                <span>
                  {escapeControls(name)}
                  <small>{escapeControls(kind)}</small>
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      {more || (unlisted > 0 && <Button onClick={() => set({ form: 'table' })}>See all in the table</Button>)}
    </div>
  );
}

function Steps({ graph, routes }: { graph: Graph; routes: Route[] }) {
  const { set } = useView();
  const [shown, more] = useFirst(
    routes.filter(({ steps }) => steps.length),
    FIRST.routes,
  );
  return (
    <>
      {shown.map((route) => {
        const title = `From ${nameOf(cardOf(graph, route.cards[0]))} to ${nameOf(cardOf(graph, route.cards.at(-1)))}`;
        return (
          <div key={route.id} className="stack route">
            <ol className="steps">
              {keyed(
                route.steps.map((step) => (
                  <li key={step.text}>
                    <CellView cell={step} />
                  </li>
                )),
              )}
            </ol>
            {!graph.caption.isFirst && (
              <div className="row">
                <Menu
                  label="Export this path"
                  icon={ImageDown}
                  items={pictureExports(title, async () => drawRoute(graph, route, title))}
                />
              </div>
            )}
          </div>
        );
      })}
      {more ||
        (routes.some(({ steps }) => !steps.length) && (
          <Button onClick={() => set({ form: 'table' })}>See more in the table</Button>
        ))}
    </>
  );
}

/** The side panel: one subject's numbered steps, or who passes through the selected card or edge. */
export function GraphDetails({ graph, selected, routes }: Props) {
  const { set } = useView();
  const starts = startsOf(graph, routes);
  const clear = <Button icon={X} label="Clear the selection" quiet onClick={() => set({ selected: undefined })} />;
  if (!routes.length)
    return (
      <div className="selection-head">
        <p className="grow">
          {graph.caption.isFirst
            ? 'What was selected is not among the results so far.'
            : 'What was selected is not part of this answer.'}
        </p>
        {clear}
      </div>
    );
  const card = cardOf(graph, selected) ?? (starts.length === 1 ? starts[0] : undefined);
  const noun = graph.columns[0]?.noun ?? '';
  const title = card?.rest
    ? count(card.rest, `more ${noun}`)
    : (card?.name ?? `To ${nameOf(cardOf(graph, routes[0]?.cards.at(-1)))}`);
  const onRoutes = unique(routes.flatMap(({ cards }) => cards)).flatMap((id) => cardOf(graph, id) ?? []);
  const bindings = onRoutes.filter(({ icon }) => icon.endsWith('Binding'));
  const isCounted = starts.some(({ rest }) => rest);
  return (
    <>
      <div className="selection-head">
        <div className="grow">
          <small>{escapeControls(card?.kind ?? 'Connection')}</small>
          <h3>{escapeControls(title)}</h3>
          {card?.facts?.slice(0, FIRST.choices).map((fact) => (
            <small key={fact}>{escapeControls(fact)}</small>
          ))}
        </div>
        {clear}
      </div>
      {card && <CardLinks card={card} />}
      {card?.choices && (
        <div>
          <CellView cell={{ text: '', items: card.choices.map((each) => nameCell(each)) }} />
        </div>
      )}
      {!card && bindings.length > 0 && (
        <Choices key={`${selected} bindings`} title={`Through ${count(bindings.length, 'binding')}`} cards={bindings} />
      )}
      {starts.length > 1 || isCounted ? (
        <Choices
          key={selected}
          title={isCounted ? 'Reached by' : `Reached by ${count(starts.length, noun)}`}
          cards={starts}
        />
      ) : (
        <Steps key={selected} graph={graph} routes={routes} />
      )}
    </>
  );
}
