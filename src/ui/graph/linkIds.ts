/** An edge is named after two cards that it joins, since the tiles change with the room, as when a selection opens. */
export const linkId = (from: string, to: string): string => `edge:${from}>${to}`;
export const isLinkId = (id: string): boolean => id.startsWith('edge:');

/** Whether an edge's id leads from one of some cards to one of some others. */
export const joins = (id: string, from: string[], to: string[]): boolean =>
  from.some((start) => id.startsWith(linkId(start, '')) && to.some((end) => id === linkId(start, end)));
