import { dequal } from 'dequal/lite';
import { mapValues, unique } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { KindList, objectsOf } from '../../model/kindList';
import { ObjectMap } from '../../model/objectMap';
import type { Base, CustomWorkload, KubeObject } from '../../model/objects';
import { describeRef, refOf } from '../../model/ref';
import type { Notice } from '../../model/snapshot';
import type { PolicyTerms } from '../../model/terms';
import { count } from '../../model/text';
import { withSccDefaults } from '../slim/sccDefaults';
import type { FileContent } from './documents';
import { grantsNothing, RENDER_KUSTOMIZE } from './unrendered';

interface Joined {
  objects: KubeObject[];
  customWorkloads: CustomWorkload[];
  customPolicies: PolicyTerms[];
  notices: Notice[];
}

export const isSame = (one: Base, other: Base) =>
  dequal(...([one, other].map(({ apply: _, detail: __, ...rest }) => rest) as [Base, Base]));

/** A later object replaces an earlier one of the same identity, but a patch never replaces its base. */
export function joinObjects(contents: FileContent[], isUnrendered: boolean): Joined {
  const [known, custom] = [new ObjectMap(), new ObjectMap<CustomWorkload>()];
  const policies = new ObjectMap<PolicyTerms>();
  const partial = new Set(contents.flatMap((content) => [...content.partial]));
  const isPatch = (object: KubeObject) => partial.has(object) || (isUnrendered && grantsNothing(object));
  const notices: Notice[] = [];
  const repeatedIn: string[] = [];
  for (const { file, header, isExport, objects, customWorkloads, customPolicies } of contents) {
    const replaced = (earlier: Base, later: Base) => {
      if (isSame(earlier, later)) repeatedIn.push(file);
      else
        notices.push({
          type: 'duplicate',
          file,
          message: `${describeRef(refOf(later))} replaces an earlier, different one.`,
          // In a folder nobody chose the order, as with one copy for each environment.
          ...(file.includes('/') && !header && !isExport && { digest: digestOf(JSON.stringify(earlier)) }),
        });
    };
    for (const read of objects) {
      const object = header || read.kind !== 'SecurityContextConstraints' ? read : withSccDefaults(read);
      const earlier = known.put(object);
      if (!earlier) continue;
      if (isPatch(earlier) === isPatch(object)) {
        replaced(earlier, object);
        continue;
      }
      if (isPatch(object)) known.put(earlier);
      const message = `${describeRef(refOf(object))} comes both whole and as a patch, which was not applied. ${RENDER_KUSTOMIZE}`;
      notices.push({ type: 'unrendered', file, kind: object.kind, namespace: object.metadata.namespace, message });
    }
    for (const workload of customWorkloads) {
      const earlier = custom.put(workload);
      if (earlier) replaced(earlier, workload);
    }
    for (const policy of customPolicies) {
      const earlier = policies.put(policy);
      if (earlier) replaced(earlier, policy);
    }
  }
  if (repeatedIn.length)
    notices.push({
      type: 'duplicate',
      file: unique(repeatedIn).length === 1 ? repeatedIn[0] : undefined,
      message: `${count(repeatedIn.length, 'object')} had been read before, with the same content.`,
    });
  const objects = objectsOf(mapValues(known.byKindAndNamespace(), KindList.of));
  return { objects, customWorkloads: custom.values(), customPolicies: policies.values(), notices };
}
