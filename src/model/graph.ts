import type { Ref } from './ref';
import type { Caption, Cell, Tone } from './view';

/** What a card stands for, where it is no object. */
export type Concept =
  'permission' | 'level' | 'goal' | 'gained' | 'lost' | 'accounts' | 'authorizer' | 'technique' | 'choice';

export interface Card {
  id: string;
  column: number;
  /** In words. */
  kind: string;
  /** An object's kind, or a concept. */
  icon: Concept | (string & {});
  name: string;
  note?: string;
  /** Shown only where there is room. */
  hint?: string;
  /** Colours the card. */
  tone?: Tone;
  /** Colours only its icon. */
  accent?: Tone;
  ref?: Ref;

  /** It is drawn as the edge between its neighbours, as a binding is. `labelled` is named without a selection too. */
  asEdge?: 'plain' | 'labelled';
  /** The namespace whose box it stands in. */
  box?: string;
  /** The id of the group that it starts collapsed in. */
  group?: string;
  /** How many it stands for, where those are only in the table. */
  rest?: number;
  /** Set where the answer can list its members: its id in a link, and what its button says. */
  expand?: { id: string; label: string };
  facts?: string[];
  /** It stands for whichever of several subjects a route takes. It is no subject itself, so it is never collapsed. */
  isChoice?: boolean;
  choices?: Ref[];
}

export type EdgeStyle = 'plain' | 'unseen' | 'limited' | 'added' | 'removed' | 'leaving';

/** One whole way through a graph. */
export interface Route {
  id: string;
  cards: string[];
  style: EdgeStyle;
  /** The id of the card up to which it is plain. */
  plainUntil?: string;
  steps: Cell[];
  /** How many subjects take it, if more than its first card. */
  weight?: number;
}

export interface GraphColumn {
  title: string;
  /** What its cards are, for a count of them. */
  noun: string;
  /** Where room is short, a card here that serves one subject is merged with it. */
  isMergeable?: boolean;
  /** Its cards are worth naming, so a crowded column collapses its last ones instead of merging them all. */
  staysInSight?: boolean;
  /** Over the picture, where that holds more than the table's column. */
  heading?: string;
  /** What an edge means that has no card here. */
  without?: string;
}

/** Cards and routes come riskiest first. The page groups them until they fit its window. */
export interface Graph {
  caption: Caption;
  columns: GraphColumn[];
  cards: Card[];
  routes: Route[];
  /** Each id's adjective, as "built-in". */
  groups: Record<string, string>;
  /** What a plain edge means. */
  edgeMeaning: string;
  /** What a limited edge means, where that is not a grant limited to names or namespaces. */
  limitedMeaning?: string;
  /** What a red icon means, in words that can follow a number. */
  accentMeaning?: string;
}

export type Subgraph = Pick<Graph, 'cards' | 'routes'>;
