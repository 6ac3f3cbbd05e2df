import { join, quote } from 'shlex';
import { unique } from '../model/collections';
import { longDigestOf } from '../model/digest';
import type { FieldPath } from '../model/fields';
import { isRecord } from '../model/records';
import type { Ref } from '../model/ref';
import { escapeControls } from '../model/text';
import { askForUid, comment, type Destination, objectWord } from './shell';

// What every script starts with: it makes sure of its cluster, and looks at each object before it writes.

export const say = (text: string): string => `printf '%s\\n' ${quote(escapeControls(text))} >&2`;

function clusterCheck({ name, context, marks }: Destination): string {
  const chosen = context
    ? `context=${quote(context)}\ncontext=\${GRANTMAP_CONTEXT:-$context}`
    : `context=\${GRANTMAP_CONTEXT:-$(kubectl config current-context)} || exit 1`;
  if (!marks.length)
    return `${chosen}
# The input did not identify its cluster, so in a terminal this asks you to confirm the context.
check_cluster() {
  [ -t 2 ] && [ -z "\${GRANTMAP_CONTEXT:-}" ] || return 0
  printf 'Run this on the cluster of the context %s? [y/N] ' "$context" >&2
  read -r answer </dev/tty && [ "$answer" = y ] || exit 1
}`;
  const tests = marks.map(({ object, uid }) => `  [ "$(${askForUid(object)})" != ${quote(uid)} ] || return 0`);
  return `${chosen}
# A context's name can stand for any cluster, but a uid cannot.
check_cluster() {
${tests.join('\n')}
  printf 'Nothing was changed: could not confirm that the context %s is the cluster of %s.\\n' "$context" ${quote(escapeControls(name))} >&2
  echo 'If that cluster has another context name here, set GRANTMAP_CONTEXT to it.' >&2
  exit 1
}`;
}

/** Each script defines `unexpected`, for an object that is neither as it was nor as it should be. */
const DUE = `nl='
'
# due OBJECT NAMESPACE FIELDS [FROM TO]...: whether an edit is still to be made. A missing value is empty.
due() {
  object=$1 version= is_due=false
  place=\${2:+" in $2"}
  found=$(kubectl get "$1" --namespace="$2" --ignore-not-found --context="$context" \\
    --output=jsonpath="{.metadata.resourceVersion}{'\\\\n'}$3.") || { unexpected 'could not be read'; return 1; }
  version=\${found%%"$nl"*}
  shift 3
  while [ $# -gt 0 ]; do
    found=\${found#*"$nl"}
    value=\${found%%"$nl"*}
    case $value in '[]' | null | '<nil>') value= ;; esac
    if [ "$value" != "$2" ]; then
      case $nl$1$nl in
      *"$nl$value$nl"*) is_due=true ;;
      *)
        [ -n "$version" ] && why='has changed since this script was made' || why='no longer exists'
        unexpected "$why"
        return 1
        ;;
      esac
    fi
    shift 2
  done
  $is_due
}`;

export const scriptHead = (destination: Destination, lines: string[]): string =>
  ['#!/bin/sh', ...lines.map(comment), 'set -u', clusterCheck(destination), DUE].join('\n');

/** What kubectl may print of some fields before an edit, and what it prints after. */
export interface Expectation {
  template: string;
  from: string[];
  to: string;
}

const sortedKeys = (_: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** As kubectl's JSONPath prints it, which is as Go writes JSON. */
function printed(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (Array.isArray(value) && !value.length) return '';
  return JSON.stringify(value, sortedKeys).replace(
    /[<>&\u2028\u2029]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const jsonPathOf = (path: FieldPath): string =>
  path
    .map((step) =>
      typeof step === 'string' ? `.${step.replaceAll('.', '\\.')}` : `[?(@.name==${JSON.stringify(step.name)})]`,
    )
    .join('');

export const expecting = (path: FieldPath, from: unknown[], to: unknown): Expectation => ({
  template: `{${jsonPathOf(path)}}`,
  from: unique(from.map(printed)),
  to: printed(to),
});

/** For fields that must all be as they were, or all as they should be. */
export const together = (all: Expectation[]): Expectation => ({
  template: all.map(({ template }) => template).join(''),
  from: [all.map(({ from }) => from.join('')).join('')],
  to: all.map(({ to }) => to).join(''),
});

/** The condition under which a script writes to an object. It sets `$version`. */
export function dueCall(target: Ref, fields: Expectation[]): string {
  const template = fields.map((field) => `${field.template}{"\\n"}`).join('');
  const values = fields.map(({ from, to }) => join([from.join('\n'), to]));
  return [join(['due', objectWord(target), target.namespace ?? '', template]), ...values].join(' \\\n    ');
}

/** For an edit of an object that must go on existing. */
export const existing = ({ kind }: Ref): Expectation => expecting(['kind'], [kind], kind);

/** A script as one command to paste. No name in it can end the here-document, whose mark is its own digest. */
export function asCommand(script: string, stage: string): string {
  const mark = `END_${longDigestOf(script)}`;
  return `sh -s ${stage} <<'${mark}'\n${script}${mark}\n`;
}
