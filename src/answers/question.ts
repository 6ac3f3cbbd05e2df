import { consult, distinctGaps, type Gap } from '../model/gaps';
import type { WorkspaceNotice } from '../model/snapshot';
import { type Steps, stepwise } from '../model/steps';
import { type Caption, type Params, warningText } from '../model/view';
import { distributionOf } from '../plugins/cloud/distribution';
import type { QueryContext } from './context';
import { whatIfOf } from './context';
import { hideParams, type ParamSet, parseParams, type ValuesOf } from './params';

/** What every answer's JSON has besides its own fields. */
export interface CommonJson {
  /** Null where nothing shows which it is. */
  platform: string | null;
  /** Set where the answer is about a what-if. */
  whatIf?: string;
  gaps: Gap[];
  warnings: string[];
  notices: WorkspaceNotice[];
}

interface Parts {
  caption?: Caption;
  json?(): object;
}

type Answer<A> = Omit<A, 'json'> & { gaps: Gap[] } & (A extends { json(): infer J }
    ? { json(): J & CommonJson }
    : unknown);

/**
 * Makes a question. Asking it checks its parameters and hides their names, and gives its caption and JSON the gaps of
 * whatever `answer` consulted. So `answer` looks up all that bears on it at once, and leaves only wording for later.
 */
export function defineQuestion<P extends ParamSet, A extends object>(definition: {
  params: P;
  answer(context: QueryContext, params: ValuesOf<P>, steps: Steps): A & Parts;
}) {
  const inSteps = stepwise();
  function ask(context: QueryContext, given: Params = {}): Answer<A> {
    const { hiding, notices } = context;
    const params = parseParams(definition.params, hiding ? hideParams(definition.params, given, hiding) : given);
    const consulted = consult(() =>
      inSteps(context, JSON.stringify(given), (steps) => definition.answer(context, params, steps)),
    );
    const { caption, json } = consulted.value;
    const gaps = distinctGaps(consulted.gaps);
    caption?.gaps.push(...gaps);
    const common = (): CommonJson => ({
      platform: distributionOf(context.cluster)?.name ?? null,
      whatIf: whatIfOf(context),
      gaps,
      warnings: caption?.warnings.map(warningText) ?? [],
      notices,
    });
    return { ...consulted.value, gaps, ...(json && { json: () => ({ ...json(), ...common() }) }) } as Answer<A>;
  }
  return Object.assign(ask, { params: definition.params });
}
