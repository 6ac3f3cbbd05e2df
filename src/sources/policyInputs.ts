import type { AdmissionBinding, AdmissionPolicy } from '../model/admissionObjects';
import { isOfKind, joinParameters, type Listing, type Parameter, type Parameters, WITHHELD } from '../model/detail';
import { JUDGEMENT_OUTCOMES, type Judgement, keptJudgements, type SavedJudgements } from '../model/judgements';
import { selects } from '../model/labelSelector';
import type { Base } from '../model/objects';
import { isRecord } from '../model/records';
import type { Ref } from '../model/ref';
import type { Snapshot } from '../model/snapshot';
import { APPARMOR_ANNOTATION_PREFIX, SECCOMP_ANNOTATION_PREFIX } from '../model/wellKnown';
import { list, object, oneOf, record, type Shape, ShapeError, text } from './slim/shape';

// What a saved snapshot holds for admission policies. It is no more than its policies name.

export interface PolicyInputs {
  detailOf(object: Pick<Base, 'detail'>): unknown;
  parametersOf(snapshot: Snapshot): Parameters | undefined;
}

const withheldUnless = (map: unknown, isNamed: (key: string) => boolean) =>
  isRecord(map)
    ? Object.fromEntries(
        Object.entries(map).map(([key, value]) => [
          key,
          typeof value !== 'string' || !value || isNamed(key) ? value : WITHHELD,
        ]),
      )
    : map;

/** `parts` are saved together, so a policy in one may judge the objects of another. None where there is no policy. */
export function policyInputsOf(parts: Snapshot[]): PolicyInputs | undefined {
  const ofKind = (wanted: string) => parts.flatMap(({ objects }) => objects.filter(({ kind }) => kind === wanted));
  const policies = ofKind('ValidatingAdmissionPolicy') as AdmissionPolicy[];
  if (!policies.length) return undefined;
  const references = (ofKind('ValidatingAdmissionPolicyBinding') as AdmissionBinding[]).flatMap(({ spec }) =>
    policies.flatMap(({ metadata, spec: { paramKind } = {} }) =>
      paramKind && spec?.paramRef && metadata.name === spec.policyName ? { paramKind, ...spec.paramRef } : [],
    ),
  );
  const referencesTo = (parameter: Parameter) =>
    references.filter(
      ({ paramKind, name, namespace, selector }) =>
        isOfKind(parameter, paramKind) &&
        (!namespace || !parameter.metadata.namespace || namespace === parameter.metadata.namespace) &&
        (name ? name === parameter.metadata.name : selector && selects(selector, parameter.metadata.labels)),
    );
  const namedIn = ({ parameters }: Snapshot) => parameters?.objects.filter((each) => referencesTo(each).length) ?? [];

  const expressions = JSON.stringify(policies.map(({ spec }) => spec));
  const mentioned = expressions + parts.flatMap(namedIn).map(({ content }) => content);
  const isProfile = (key: string) =>
    [APPARMOR_ANNOTATION_PREFIX, SECCOMP_ANNOTATION_PREFIX].some((each) => key.startsWith(each));
  function withNamedAnnotations(tree: object, names: string): object {
    const json = JSON.stringify(tree);
    if (!json.includes('"annotations"')) return tree;
    return JSON.parse(json, (key, value) =>
      key === 'annotations' ? withheldUnless(value, (name) => isProfile(name) || names.includes(name)) : value,
    );
  }

  function saved(parameter: Parameter): Parameter {
    if (!parameter.content) return parameter;
    const content = JSON.parse(parameter.content);
    content.metadata = withNamedAnnotations(content.metadata ?? {}, expressions);
    // An empty selector takes in every ConfigMap, and names none.
    const isSingledOut = referencesTo(parameter).some(
      ({ name, selector }) => name || (selector && !selects(selector, {})),
    );
    if (parameter.kind === 'ConfigMap' && !isSingledOut)
      for (const field of ['data', 'binaryData'])
        content[field] = withheldUnless(content[field], (key) => expressions.includes(key));
    return { ...parameter, content: JSON.stringify(content) };
  }

  return {
    detailOf: ({ detail }) => detail && withNamedAnnotations(detail, mentioned),
    parametersOf(snapshot) {
      const { objects = [], listed = [] } = snapshot.parameters ?? {};
      const named = new Set(namedIn(snapshot));
      const isWanted = (each: Parameter) => references.some(({ paramKind }) => isOfKind(each, paramKind));
      // The others of a kind keep their names, so that a later binding does not take them for absent.
      const kept = objects.flatMap((each) =>
        named.has(each) ? saved(each) : isWanted(each) ? { ...each, content: undefined } : [],
      );
      return joinParameters([
        {
          objects: kept,
          listed: listed.filter(({ kind }) => references.some(({ paramKind }) => paramKind.kind === kind)),
        },
      ]);
    },
  };
}

const json: Shape<string> = (value) => {
  const given = text(value);
  try {
    if (given === undefined || isRecord(JSON.parse(given))) return given;
  } catch {}
  throw new ShapeError('must be a map in JSON');
};

export const savedParameters = object<Parameters>(
  {
    objects: list(
      object<Parameter>(
        {
          apiVersion: text,
          kind: text,
          metadata: object({ name: text, namespace: text, labels: record(text) }, ['name']),
          content: json,
        },
        ['apiVersion', 'kind', 'metadata'],
      ),
    ),
    listed: list(object<Listing>({ group: text, kind: text, namespace: text }, ['kind'])),
  },
  ['objects', 'listed'],
);

const judgements = object<SavedJudgements>({
  answers: record(
    list(
      object<Judgement>(
        {
          by: object<Ref>({ kind: text, name: text, namespace: text }, ['kind', 'name']),
          binding: text,
          outcome: oneOf(...JUDGEMENT_OUTCOMES),
          message: text,
        },
        ['by', 'outcome'],
      ),
    ),
  ),
});

export const savedJudgements: Shape<Snapshot['judgements']> = (value) => {
  const saved = judgements(value);
  return saved && keptJudgements(saved);
};
