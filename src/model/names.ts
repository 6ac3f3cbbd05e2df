export const DNS_SUBDOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
export const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

/** What the resource of a kind may be called, the likeliest first. Only discovery or its definition can tell. */
export function pluralsOf(kind: string): string[] {
  const word = kind.toLowerCase();
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`, `${word}s`];
  if (/(ss|us|x|ch|sh)$/.test(word)) return [`${word}es`, `${word}s`, word];
  return word.endsWith('s') ? [word, `${word}es`] : [`${word}s`, word];
}
