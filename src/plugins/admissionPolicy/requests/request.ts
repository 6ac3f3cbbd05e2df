import type { Cluster } from '../../../apiserver/cluster';
import type { Tree } from '../../../model/detail';
import { KINDS } from '../../../model/kinds';
import { memoize } from '../../../model/memoize';
import type { Kind, Namespace } from '../../../model/objects';
import type { Labels } from '../../../model/pod';
import { NAMESPACE_NAME_LABEL } from '../../../model/wellKnown';
import { type Dict, Unknown, type Value } from '../cel/values';
import { NOT_KEPT, partly, SET_LATER, toValue, treeOf } from './data';
import { pruned } from './defaults';

/** A request as admission policies and webhooks see it. */
export interface PolicyRequest {
  operation: 'CREATE' | 'UPDATE' | 'CONNECT';
  /** Of the resource. A subresource's own kind is in `object`. */
  kind: Kind;
  subresource?: string;
  /** None for what is in no namespace. */
  namespace?: string | Unknown;
  name: string | Unknown;
  object: Dict;
  oldObject?: Dict;
  namespaceObject?: Dict;
  userInfo: Value;
  /** Set where whoever asks picks all that is unknown, and may be able to change a parameter. */
  isAdversary?: boolean;
}

export const ANYONE = new Unknown('it depends on who makes the request');

/** What the server sets on every object. */
export const SERVER_METADATA = {
  uid: new Unknown(SET_LATER.why, ''),
  creationTimestamp: new Unknown(SET_LATER.why, ''),
  managedFields: SET_LATER,
  generation: SET_LATER,
  resourceVersion: SET_LATER,
};

export const objectOf = (kind: Kind, fields: Tree): Dict =>
  toValue({ apiVersion: KINDS[kind].apiVersion, kind, ...fields }) as Dict;

export function namespaceValue(namespace: Namespace, labels?: Labels): Dict {
  const { name } = namespace.metadata;
  const { detail } = namespace;
  const unkept = { annotations: NOT_KEPT, ownerReferences: NOT_KEPT, finalizers: NOT_KEPT };
  return objectOf('Namespace', {
    metadata: {
      ...SERVER_METADATA,
      ...(detail ? pruned(treeOf(detail.metadata)) : unkept),
      name,
      labels: { ...namespace.metadata.labels, ...labels, [NAMESPACE_NAME_LABEL]: name },
    },
    spec: { finalizers: ['kubernetes'] },
    status: { phase: namespace.status?.phase ?? 'Active' },
  });
}

/** A namespace of which only the name is known, if that. */
export function vagueNamespace(name: string | Unknown, rest: Unknown): Dict {
  const metadata = partly({ name, labels: partly({ [NAMESPACE_NAME_LABEL]: name }, rest) }, rest);
  return objectOf('Namespace', { metadata, spec: rest, status: rest });
}

const UNREAD = new Unknown('it depends on its namespace, which was not read');

const storedValue = memoize((namespace: Namespace) => namespaceValue(namespace));

export function namespaceIn(cluster: Cluster, name: string, labels?: Labels): Dict {
  const namespace = cluster.get('Namespace', name);
  if (!namespace) return vagueNamespace(name, UNREAD);
  return labels ? namespaceValue(namespace, labels) : storedValue(namespace);
}
