import type { Rule } from './objects';
import type { Labels } from './pod';

/** One object of manifests that are to be applied, whatever its kind. Its content is not kept. */
export interface ListedManifest {
  apiVersion: string;
  kind: string;
  /** With `isGenerated`, its generateName. */
  name: string;
  /** Its own or the default one, whether or not its kind has namespaces. */
  namespace: string;
  /** What its resource may be called, the likeliest first. None where no server could take the object. */
  plurals: string[];
  /** For a kind that nothing describes. */
  seemsClusterScoped?: boolean;
  isGenerated?: boolean;
  isHelmHook?: boolean;
  isFirstInFile?: boolean;
  /** It came in a list of its own kind, such as a RoleList. */
  isInTypedList?: boolean;
  /** What a server asks of its writer because of its content. */
  alsoNeeds?: Rule[];
  /** Only of a Namespace, which may have to be made beforehand. */
  annotations?: Labels;
}
