import { type QueryContext, requireNamespace } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import { choice, textParam, type ValuesOf } from '../../answers/params';
import type { Cluster } from '../../apiserver/cluster';
import { selectNamespaces } from '../../apiserver/namespaces';
import { hideRequirement } from '../../hiding/hideSnapshot';
import { present, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { parseSelector, writeSelector } from '../../model/labelSelector';
import type { Requirement } from '../../model/objects';
import { likelyWord } from '../../model/similar';
import { count, listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { NAMESPACE_NAME_LABEL } from '../../model/wellKnown';
import { PERMISSION_IDS, permissionsOn } from './holdings/permissions';
import type { Comparison } from './holdings/review';

const NAME = /[^,\s]+/g;

export const SCOPE_PARAMS = {
  // One that cannot be parsed must stay so: without it, the review would cover every namespace.
  selector: textParam(
    (typed, { standIns }) => writeSelector(parseSelector(typed).map((each) => hideRequirement(each, standIns))) || '(…',
  ),
  namespaces: textParam((typed, { standIns }) => typed.replace(NAME, (name) => standIns.name(name))),
  permission: choice(PERMISSION_IDS, 'reviewed permission'),
};

export type ScopeParams = ValuesOf<typeof SCOPE_PARAMS>;

function requirementsOf(selector: string | undefined): Requirement[] {
  const requirements = parseSelector(selector ?? '');
  if (selector !== undefined && !requirements.length)
    throw new InputError(
      `“${selector}” is not a label selector. Write one such as env=prod, or env in (prod,staging).`,
    );
  return requirements;
}

const isAbbreviation = (one: string, other: string) => one.toLowerCase().startsWith(other.toLowerCase());

const nearest = (typed: string, known: string[]): string | undefined =>
  known.includes(typed)
    ? typed
    : (likelyWord(typed, known) ??
      known.find(
        (each) => each && (isAbbreviation(each, typed) || isAbbreviation(typed, each) || each.endsWith(`/${typed}`)),
      ));

function unmatched(cluster: Cluster, requirements: Requirement[]): Warning {
  const labels = cluster.all('Namespace').flatMap(({ metadata }) => Object.entries(metadata.labels ?? {}));
  const keys = unique(labels.map(([key]) => key));
  const valuesOf = (wanted: string) => unique(labels.flatMap(([key, value]) => (key === wanted ? value : [])));
  const mended = requirements.map((each) => {
    const key = nearest(each.key, keys) ?? each.key;
    return { ...each, key, values: each.values?.map((value) => nearest(value, valuesOf(key)) ?? value) };
  });
  const [typed, likely] = [writeSelector(requirements), writeSelector(mended)];
  const text = `No namespace matches ${typed}, so nothing was reviewed.`;
  if (likely !== typed && selectNamespaces(cluster, mended).selected.length)
    return { text: `${text} Did you mean ${likely}?`, instead: [{ label: likely, params: { selector: likely } }] };
  const key = mended[0]?.key ?? '';
  const known = keys.includes(key)
    ? `The label ${key} is set to ${listed(valuesOf(key), 8, 'or')}`
    : `No namespace has the label ${key}`;
  return { text: `${text} ${known}.` };
}

/** A mistyped part of a selector changes the scope without emptying it, as in env!=prdo or env in (prod,stagin). */
function idleParts(cluster: Cluster, requirements: Requirement[]): Warning[] {
  const isUsed = (part: Requirement) => selectNamespaces(cluster, [part]).selected.length > 0;
  const idle = requirements.flatMap(({ key, values = [] }) =>
    isUsed({ key, operator: 'Exists' })
      ? values.filter((value) => !isUsed({ key, operator: 'In', values: [value] })).map((value) => `${key}=${value}`)
      : [key],
  );
  const text = `No namespace was found with the label ${listed(unique(idle), 8, 'or')}, so that part of the selector has no effect.`;
  return idle.length ? [{ text }] : [];
}

/** Which namespaces and permissions a review covers. */
export function scopeOf(context: QueryContext, params: ScopeParams) {
  const { cluster } = context;
  const named = unique(params.namespaces?.match(NAME) ?? []);
  if (params.namespaces?.trim() && !named.length)
    throw new InputError(`“${params.namespaces}” names no namespace. Write one such as shop, or several with commas.`);
  const labelled = requirementsOf(params.selector);
  const byName: Requirement[] = named.length ? [{ key: NAMESPACE_NAME_LABEL, operator: 'In', values: named }] : [];
  const existing = new Set(selectNamespaces(cluster, []).selected);
  for (const name of named) if (!existing.has(name)) requireNamespace(cluster, name);
  const isNamed = (name: string) => !named.length || named.includes(name);
  const selection = selectNamespaces(cluster, labelled);
  const [namespaces, unknown] = [selection.selected.filter(isNamed), selection.unknown.filter(isNamed)];
  const pair = pairOf(context);
  const comparison: Comparison | undefined = pair && {
    before: pair.before,
    vanished: selectNamespaces(pair.before, [...labelled, ...byName]).selected.filter((name) => !existing.has(name)),
  };
  const selector = writeSelector(labelled);
  const isNarrowed = Boolean(selector || named.length);
  const isVoid = isNarrowed && !namespaces.length;
  const some = namespaces.length > 2 ? count(namespaces.length, 'namespace') : listed(namespaces);
  const leftOut = named.filter((name) => !namespaces.includes(name) && !unknown.includes(name));
  return {
    namespaces,
    unknown,
    permissions: params.permission
      ? [params.permission]
      : PERMISSION_IDS.filter((id) => [cluster, pair?.before].some((side) => side && permissionsOn(side).includes(id))),
    comparison,
    pair,
    selector,
    isVoid,
    /** Follows "in". None where the review covers the whole cluster. */
    place: isNarrowed ? some : undefined,
    warnings: [
      !selection.selected.length && !unknown.length && selector && unmatched(cluster, labelled),
      ...(selection.selected.length ? idleParts(cluster, labelled) : []),
      selection.selected.length > 0 &&
        leftOut.length > 0 && {
          text: `${listed(leftOut, 8)} ${leftOut.length > 1 ? 'do' : 'does'} not match ${selector}, and so ${leftOut.length > 1 ? 'are' : 'is'} left out.`,
        },
      unknown.length > 0 && {
        text: `The review leaves out ${listed(unknown, 8)}, whose labels were not read and may match ${selector}.`,
      },
    ].filter(present),
  };
}

export type Scope = ReturnType<typeof scopeOf>;
