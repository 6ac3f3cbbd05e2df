import type { QueryContext } from '../answers/context';
import { type Hiding, hideParams, hideRefKey } from '../answers/params';
import { QUESTIONS, type QuestionName } from '../features/questions';
import type { ViewOptions } from '../model/assumptions';
import { routeOf, SCREENS } from '../model/screens';
import { after } from '../model/text';
import { type Link, namespaceLink, type Params } from '../model/view';
import { hideOptions } from './hideOptions';

/** What a screen keeps for itself: a tab, an order, a page, a selection. A filter could hold part of any name. */
function hideViewParams(params: Params, hiding: Hiding): Params {
  const kept = Object.entries(params).flatMap(([key, value = '']) => {
    const [, column, ref] = (key === 'selected' && value.match(/^(\d+):([A-Z]\w+\/[^/>]*\/[^>]+)$/)) || [];
    if (ref) return [[key, `${column}:${hideRefKey(ref, hiding, {})}`]];
    const isNameless = /^(tab|form|paste|(\w+\.)?(sort|page))$/.test(key) && /^-?[a-z0-9-]+$/.test(value);
    return isNameless && !hiding.standIns.hasHidden(value.replace(/^-/, '')) ? [[key, value]] : [];
  });
  return Object.fromEntries(kept);
}

/** The same view under stand-ins. Whatever no question declares, and could hold a name, is left out. */
function hideLink({ path, params = {} }: Link, hiding: Hiding): Link {
  const namespace = after(path, '/namespaces/');
  const screen = routeOf(path);
  const declared = (SCREENS[screen]?.questions ?? []).map((name) =>
    hideParams(QUESTIONS[name as QuestionName].params, params, hiding),
  );
  return {
    path: namespace ? namespaceLink(hiding.standIns.name(safelyDecoded(namespace))).path : screen,
    params: Object.assign(hideViewParams(params, hiding), ...declared),
  };
}

const safelyDecoded = (segment: string): string =>
  new URLSearchParams(`=${segment.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';

/** A link and its options as the context shows them. */
export const hideView = ({ hiding }: QueryContext, link: Link, options: ViewOptions) =>
  hiding ? { link: hideLink(link, hiding), options: hideOptions(options, hiding) } : { link, options };
