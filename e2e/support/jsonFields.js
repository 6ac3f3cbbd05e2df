/** The path of every field in a JSON value. Keys that are data, such as labels, are left out. */
export function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsOf(each, `${path}[]`));
  if (typeof value !== 'object' || value === null || path.endsWith('.labels')) return [path];
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, `${path}.${key}`));
}
