import type { Condition, Metadata, Owner, Requirement, Selector } from '../../model/objects';
import { type Fields, flag, keepIf, list, object, record, text, texts, unlessEmpty } from './shape';

export const only = (...keys: string[]) => record(text, (key) => keys.includes(key));

export const metadata = (fields: Partial<Fields<Metadata>> = {}) =>
  object<Metadata>({ name: text, namespace: text, ...fields }, ['name']);

export const ownerReferences = list(object<Owner>({ kind: text, name: text, controller: flag }, ['kind', 'name']));

export const selector = object<Selector>({
  matchLabels: record(text),
  matchExpressions: list(object<Requirement>({ key: text, operator: text, values: texts }, ['key', 'operator'])),
});

const condition = object<Condition>({ type: text, status: text, reason: text }, ['type']);

export const conditions = (...types: string[]) =>
  unlessEmpty(list(keepIf(condition, ({ type }) => types.includes(type))));
