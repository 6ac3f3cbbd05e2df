import type { HoldingJson, PermissionJson } from '../../answers/json';
import type { Side } from '../../model/assumptions';
import type { Ref } from '../../model/ref';
import type { Severity } from '../../model/severity';
import type { RefusalJson } from '../deployer/json';
import type { FindingsJson } from '../findings/json';
import type { LoggedRequestJson } from '../usage/json';
import type { Effect } from './effects';

/** `role` and `more` are set where the list is abridged. */
export type GrantedJson = (PermissionJson & { binding: Ref | null; role?: Ref; more?: number })[];

export interface ChangesJson {
  /** With an audit log. `because` is set for a right that wrote no event of its own. */
  wouldRefuse?: (LoggedRequestJson & { user: string; because?: string })[];
  /** Those for which it depends on what was not read. */
  mayRefuse?: ChangesJson['wouldRefuse'];
  against: Side;
  /** Each subject's lists have one permission for each binding. */
  abridged?: true;
  roles: { role: Ref; state: string; gained: PermissionJson[]; lost: PermissionJson[] }[];
  subjects: { subject: Ref; gained: GrantedJson; lost: GrantedJson; kept: GrantedJson }[];
  /** Changes whose extent depends on a role that was not read. */
  unknown: (HoldingJson & { way: string })[];
  /** The new ones, as `findings` gives them. */
  findings: FindingsJson['findings'];
  /** Of those, the ones that matter, each told once. */
  risks: { id: string; type: string; severity: Severity; objects: Ref[]; evidence: string; accepted: boolean }[];
  /** The manifests of a what-if that the server would not apply, for anyone or for the named deployer. */
  refused: RefusalJson[];
  /** With a deployer: those for which it depends on what was not read. */
  mayBeRefused?: RefusalJson[];
  renamed: { from: Ref; to: Ref }[];
  effects: Effect[];
  leftovers: { role: Ref; side: string; isWholeRole: boolean; permissions: PermissionJson[] }[];
}
