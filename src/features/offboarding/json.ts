import type { HoldingJson } from '../../answers/json';
import type { Ref } from '../../model/ref';
import type { StepByHand } from '../../whatIf/leaving/steps';
import type { ExposedAccount } from '../subjects/leaver/tokens';

export interface OffboardStep {
  /** Its name, as captions give it. */
  cluster: string;
  /** Set where the script cannot do it. */
  manual: boolean;
  about: 'edit' | StepByHand['about'];
  title: string;
  text: string;
  objects: Ref[];
  /** For a step by hand, where the cloud's tool or kubectl can help. */
  command?: string;
}

export interface OffboardJson {
  user: string;
  /** Whether anything that was read names this user. */
  found: boolean;
  /** Other user names that may be the same person, or the one who was meant. */
  suggestions: string[];
  steps: OffboardStep[];
  /** `steps` are the indexes of those that it takes to end each. */
  access: (HoldingJson & { steps: number[] })[];
  /** Those whose tokens they could have taken. */
  serviceAccounts: ExposedAccount[];
}
