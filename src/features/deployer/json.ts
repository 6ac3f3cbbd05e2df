import type { KubeObject } from '../../model/objects';
import type { Ref } from '../../model/ref';
import type { Refusal } from './refusals';

export interface RefusalJson {
  object: Ref;
  cause: string;
  /** Set where a deployer is named. */
  stage?: Refusal['stage'];
}

export interface DeployerJson {
  /** With the rights that it has today. */
  refused: RefusalJson[];
  mayBeRefused: RefusalJson[];
  /** The roles and bindings, after any namespaces that they need. */
  items: KubeObject[];
  /** Null where no path was found, but something was not read. */
  leadsToAdmin: boolean | null;
}
