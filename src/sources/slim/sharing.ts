import { dequal } from 'dequal/lite';
import type { Role, Rule } from '../../model/objects';
import type { Shape } from './shape';

/** Replicas come one after another, and most namespaces repeat a few templates, so a short memory finds most. */
const REMEMBERED = 12;

/** Gives a part that equals a recent one as that same object, which saves memory. So nothing may change it afterwards. */
export function shared<T>(shape: Shape<T>): Shape<T> {
  const recent: T[] = [];
  return (value) => {
    let part = shape(value);
    if (part === undefined) return undefined;
    let at = 0;
    while (at < recent.length && !dequal(recent[at], part)) at++;
    if (at < recent.length) part = recent[at] as T;
    for (at = Math.min(at, REMEMBERED - 1); at > 0; at--) recent[at] = recent[at - 1] as T;
    recent[0] = part;
    return part;
  };
}

const MOST_NAMES = 10_000;
const rulesByName = new Map<string, Rule[] | undefined>();

/**
 * Charts and project templates put the same Role in many namespaces, and two snapshots have mostly the same roles. The
 * engine works out each list of rules once.
 */
export function shareWithSameName(role: Role): void {
  const key = `${role.kind}/${role.metadata.name}`;
  const earlier = rulesByName.get(key);
  if (earlier && dequal(earlier, role.rules)) role.rules = earlier;
  else rulesByName.set(key, role.rules);
  if (rulesByName.size > MOST_NAMES) rulesByName.clear();
}
