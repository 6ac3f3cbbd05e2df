import { unique } from '../../../model/collections';
import { ObjectMap } from '../../../model/objectMap';
import { isBinding, isRole, type Rule } from '../../../model/objects';
import { describeRef, isSameRef, type Ref, ref, refOf } from '../../../model/ref';
import { account } from '../../../model/subjects';
import { count, listed } from '../../../model/text';
import { ShapeError } from '../../slim/shape';
import type { FileContent } from '../documents';
import type { ClusterServiceVersion, OperatorGroup } from './clusterServiceVersion';
import { type IsGranted, installedObjects } from './installedObjects';
import { installModeOf } from './installMode';

/** What operator-sdk writes into a bundle, for OLM to replace. */
const PLACEHOLDER = 'placeholder';

const ruleKey = ({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }: Rule) =>
  JSON.stringify([verbs, apiGroups, resources, resourceNames, nonResourceURLs].map((each) => each ?? []));

/** Adds to each file what OLM would make of its ClusterServiceVersions, but for what the files hold already. */
export function installOperators(contents: FileContent[], defaultNamespace: string): void {
  if (!contents.some(({ operators }) => operators.length)) {
    for (const content of contents.filter(({ operatorGroups }) => operatorGroups.length))
      content.notice({
        type: 'note',
        message: 'An OperatorGroup counts only together with its ClusterServiceVersion, which is not in these files.',
      });
    return;
  }
  const given = new ObjectMap(contents.flatMap(({ objects }) => objects));
  const bindings = given.values().filter(isBinding);
  const groups = contents.flatMap(({ operatorGroups }) => operatorGroups);
  const namespaces = given.values().flatMap(({ kind, metadata }) => (kind === 'Namespace' ? metadata : []));
  const placeOf = ({ metadata }: OperatorGroup) => metadata.namespace || defaultNamespace;

  /** Where a bundle may go: OLM puts it into the namespace of its OperatorGroup, whatever it names itself. */
  function homesFor(content: FileContent): string[] {
    const places = unique((content.operatorGroups.length ? content.operatorGroups : groups).map(placeOf));
    const isChosen = defaultNamespace !== 'default' || places.includes(defaultNamespace);
    return isChosen || !places.length ? [defaultNamespace] : places;
  }

  const grantedIn =
    (home: string): IsGranted =>
    (holder, rules, namespace) =>
      bindings.some(({ metadata, roleRef, subjects }) => {
        if (metadata.namespace !== namespace || !subjects?.some((each) => isSameRef(each, account(home, holder))))
          return false;
        const role = given.get(ref(roleRef.kind, roleRef.name, roleRef.kind === 'Role' ? namespace : undefined));
        const held = new Set(role && isRole(role) ? role.rules?.map(ruleKey) : []);
        return rules.every((rule) => held.has(ruleKey(rule)));
      });

  function install(content: FileContent, csv: ClusterServiceVersion, origin: Ref): void {
    const { namespace } = csv.metadata;
    const homes = namespace && namespace !== PLACEHOLDER ? [namespace] : homesFor(content);
    const home = (homes.length === 1 && homes[0]) || defaultNamespace;
    const own = groups.filter((group) => placeOf(group) === home);
    const mode = installModeOf(csv, home, own, namespaces);
    const made = installedObjects(csv, home, mode, grantedIn(home)).filter(
      (each) => !given.get(refOf(each as Parameters<typeof refOf>[0])),
    );
    for (const raw of made) content.addMade(raw, origin);
    const replaced = csv.spec.replaces;
    if (replaced)
      content.notice({
        type: 'note',
        message: `${describeRef(origin)} replaces ${replaced}. If that is loaded too, its rights are still counted: to see what the upgrade changes, compare the two instead.`,
      });
    if (homes.length > 1)
      content.notice({
        type: 'uninterpreted',
        kind: 'RoleBinding',
        message: `${describeRef(origin)} could belong to the OperatorGroup in ${listed(homes, 3, 'or')}. Set the default namespace to choose one.`,
      });
    if (mode.failure)
      content.notice({
        type: 'refused',
        message: `OLM does not start ${describeRef(origin)}: ${mode.failure}. It gets no Deployment, and its permissions reach no other namespace.`,
      });
    const place = home === namespace ? '' : ` It names no real namespace, so it went into "${home}".`;
    content.notice({
      ...(mode.hasUnknownTargets ? { type: 'uninterpreted', kind: 'RoleBinding' } : { type: 'note' }),
      message: made.length
        ? `${describeRef(origin)} stands for ${count(made.length, 'object')} that OLM would make. Its permissions apply ${mode.reason}.${place}`
        : `${describeRef(origin)} adds nothing: the files already hold the objects that OLM created for it.`,
    });
  }

  for (const content of contents) {
    for (const csv of content.operators) {
      const origin = ref('ClusterServiceVersion', csv.metadata.name);
      try {
        install(content, csv, origin);
      } catch (error) {
        if (!(error instanceof ShapeError)) throw error;
        content.notice({ type: 'malformed', message: `${describeRef(origin)} is left out: ${error.describe()}.` });
      }
    }
  }
}
