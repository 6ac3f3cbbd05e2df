import type { Requirement } from '../../model/objects';

const TERM = /^(!?)\s*([^\s!=(),]+)\s*(?:(!=|==?)\s*([^\s(),]*)|\s(notin|in)\s*\(([^()]*)\))?$/;

/** A review's rawSelector. The API server drops one that it cannot parse. */
export function parseSelector(text: string): Requirement[] {
  const requirements: Requirement[] = [];
  for (const term of text.match(/(?:[^,(]|\([^)]*\)?)+/g) ?? []) {
    const [, not, key, equality, value = '', membership, values = ''] = term.trim().match(TERM) ?? [];
    if (!key) return [];
    if (equality) requirements.push({ key, operator: equality === '!=' ? 'NotIn' : 'In', values: [value] });
    else if (membership)
      requirements.push({
        key,
        operator: membership === 'in' ? 'In' : 'NotIn',
        values: values.split(',').map((each) => each.trim()),
      });
    else requirements.push({ key, operator: not ? 'DoesNotExist' : 'Exists' });
  }
  return requirements;
}
