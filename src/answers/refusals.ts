import { groupBy, uniqueBy } from '../model/collections';
import { describeRef, parseRefKey, refKey } from '../model/ref';
import { describeNotice, type WorkspaceNotice } from '../model/snapshot';
import { count, listed } from '../model/text';
import type { Warning } from '../model/view';
import { describeUnevaluated, verdictOf, whyDoubted } from '../plugins/admissionPolicy/verdict';
import type { ApplyOutcome } from '../whatIf/applyManifests';

const MOST_WARNINGS = 5;

function firstOf(lines: string[], rest: (amount: number) => string): Warning[] {
  const more = lines.length - MOST_WARNINGS;
  return [...lines.slice(0, MOST_WARNINGS), ...(more > 0 ? [rest(more)] : [])].map((text) => ({ text }));
}

/** What the server would refuse is missing from every answer, so every answer says so. */
export function refusalWarnings(notices: WorkspaceNotice[], outcome: ApplyOutcome | undefined): Warning[] {
  const lines = [
    ...(outcome?.refused ?? []).map(
      ({ object, cause }) => `The API server refuses to apply ${describeRef(object)}: ${cause}.`,
    ),
    ...notices.filter(({ type }) => type === 'refused').map(describeNotice),
  ];
  return firstOf(lines, (more) => `The API server refuses ${count(more, 'more object')}.`);
}

/** One line for each policy whose outcome is unknown, and one for all that is not evaluated. */
function doubtWarnings(judged: ApplyOutcome['judged']): Warning[] {
  const open = Array.from(judged, ([key, each]) => ({
    object: describeRef(parseRefKey(key)),
    ...verdictOf(each),
  })).filter(({ refusals }) => !refusals.length);
  const doubts = open.flatMap(({ object, doubts: own }) => own.map((doubt) => ({ object, doubt })));
  const lines = [...groupBy(doubts, ({ doubt }) => doubt.by.name).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map(
        ({ doubt }) =>
          `${describeRef(doubt.by)} may refuse ${listed(same.map(({ object }) => object))}, as ${whyDoubted(doubt)}.`,
      ),
  );
  const matched = open.filter(({ unevaluated }) => unevaluated.length);
  const others = uniqueBy(
    matched.flatMap(({ unevaluated }) => unevaluated),
    refKey,
  );
  return [
    ...firstOf(lines, (more) => `${count(more, 'more policy', 'more policies')} may refuse objects too.`),
    ...(others.length
      ? [
          {
            text: `${listed(matched.map(({ object }) => object))} ${describeUnevaluated(others)}, which Grantmap does not evaluate.`,
          },
        ]
      : []),
  ];
}

/** Where applying does something else than the manifests suggest, short of a refusal. */
export function applyWarnings({ kept, lackingNamespaces, judged }: ApplyOutcome): Warning[] {
  const lines = kept.map(
    ({ object, fields }) =>
      `${describeRef(object)} keeps ${listed(fields)}: kubectl apply removes only what an earlier apply set.`,
  );
  const lacking = `The cluster has no namespace ${listed(lackingNamespaces, 5, 'or')}, and refuses objects there. This answer assumes that it is created first.`;
  return [
    ...(lackingNamespaces.length ? [{ text: lacking }] : []),
    ...firstOf(lines, (more) => `${count(more, 'more object keeps', 'more objects keep')} fields in the same way.`),
    ...doubtWarnings(judged),
  ];
}
