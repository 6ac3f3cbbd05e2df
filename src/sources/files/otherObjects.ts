import { digestOf } from '../../model/digest';
import { groupOf } from '../../model/kinds';
import { isRecord } from '../../model/records';
import { describeRef, ref } from '../../model/ref';
import { listed } from '../../model/text';
import { isStored, keepApplyState, restoreOwnFields } from '../slim/applyState';
import type { FoundTemplate } from '../slim/customWorkloads';
import { customWorkloads, templatesIn } from '../slim/customWorkloads';
import { definedResources } from '../slim/definitions';
import { customPolicy, savedPolicy } from '../slim/policies/customPolicies';
import type { FileContent } from './documents';
import { checkKeys, checkPodTemplate } from './fieldTypos';
import { isCopy, OLM_GROUP, readClusterServiceVersion, readOperatorGroup } from './olm/clusterServiceVersion';
import { isInert, isPolicy, potentialOf, withoutValidations } from './potential';
import { isTemplate, isToProcess, processTemplate } from './templates';

type Raw = Record<string, unknown>;

const STORED_TEMPLATE =
  'A Template that is stored in a cluster creates nothing by itself. Try it as a what-if to see what it would create.';

const nameOf = ({ metadata }: Raw) =>
  isRecord(metadata) && typeof metadata.name === 'string' ? metadata.name : undefined;

/** A snapshot keeps no images, by which a whole template is told from a part of one. */
const savedTemplate = ({ spec }: Raw): FoundTemplate[] =>
  isRecord(spec) && isRecord(spec.template) ? [{ path: [], template: spec.template }] : [];

/** Takes an object of a kind that a snapshot does not list. */
export function addOtherKind(content: FileContent, raw: Raw & { kind: string }, list: Raw | undefined): void {
  const olmKind = groupOf(String(raw.apiVersion)) === OLM_GROUP && raw.kind;
  if (raw.kind === 'CustomResourceDefinition') content.customResources.push(...definedResources(raw));
  if (raw.kind === 'Secret') content.secrets++;
  else if (olmKind === 'OperatorGroup') content.operatorGroups.push(readOperatorGroup(raw));
  else if (olmKind === 'ClusterServiceVersion' && !isCopy(raw)) content.operators.push(readClusterServiceVersion(raw));
  else if (isToProcess(raw, content.isWhatIf)) addTemplate(content, raw);
  else if (isTemplate(raw)) content.notice({ type: 'skipped', message: STORED_TEMPLATE });
  else if (olmKind === 'ClusterServiceVersion' || isInert(raw)) content.skip(raw.kind);
  else {
    addCustom(content, raw);
    if (!content.header) content.keepAsParameter(raw, list);
  }
}

function addTemplate(content: FileContent, raw: Raw): void {
  const origin = ref('Template', nameOf(raw) ?? content.file);
  checkKeys(raw, 'it', ['objects', 'parameters']);
  const { objects, unset, empty, undeclared } = processTemplate(raw);
  for (const object of objects) content.addMade(object, origin, [...unset, ...undeclared]);
  const without = unset.length ? ` It has none for ${listed(unset, unset.length)}.` : '';
  const optional = empty.length ? ` As oc process does, it leaves ${listed(empty, empty.length)} empty.` : '';
  content.notice({
    type: 'note',
    message: `${describeRef(origin)} was processed with its parameters’ defaults.${without}${optional}`,
  });
}

function addCustom(content: FileContent, raw: Raw & { kind: string }): void {
  const policy = content.header && raw.terms ? savedPolicy(raw) : customPolicy(raw, content.defaultNamespace);
  if (policy) content.customPolicies.push(policy);
  if (policy && content.header) return;
  const templates = content.header ? savedTemplate(raw) : isPolicy(raw) ? [] : [...templatesIn(raw.spec)];
  if (!content.header && !isStored(raw)) for (const { template } of templates) checkPodTemplate(template);
  for (const workload of templates.length
    ? customWorkloads(content.named(raw), templates, content.defaultNamespace)
    : []) {
    if (content.header) restoreOwnFields(workload, raw);
    else keepApplyState(workload, raw);
    content.customWorkloads.push(workload);
  }
  const { namespace = content.defaultNamespace } = isRecord(raw.metadata) ? raw.metadata : {};
  const potential = potentialOf(
    raw,
    templates.map(({ template }) => template),
    String(namespace),
  );
  if (potential) {
    const { because, ...reach } = potential;
    content.notice(
      // What a controller made of a stored object is stored too, and is read like anything else.
      isStored(raw)
        ? { type: 'note', message: `${raw.kind} objects are not read, only what their controller has made from them.` }
        : {
            type: 'uninterpreted',
            kind: undefined,
            ...reach,
            message: `${raw.kind} ${nameOf(raw) ?? ''} ${because}.`,
            digest: digestOf(JSON.stringify(withoutValidations(raw))),
          },
    );
  } else if (!templates.length && !policy) content.skip(raw.kind);
}
