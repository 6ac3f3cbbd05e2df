import { quote } from 'shlex';
import { actionOf, type ChangeSet, type Edit, editedObject, inverted, targetOf } from '../model/changeSet';
import { digestOf } from '../model/digest';
import { treeOfChanges, valueAt, withValue } from '../model/fields';
import { isWorkloadKind } from '../model/kinds';
import { refKey } from '../model/ref';
import { manifestOf, storedFieldsOf } from './asStored';
import { dueCall, existing, expecting, say, scriptHead, together } from './script';
import { type Destination, kubectlInScript as kubectl, objectWords } from './shell';
import { toYaml } from './yaml';

export interface ScriptParts {
  changes: ChangeSet;
  destination: Destination;
  /** What its comments say at the top. */
  heading: string[];
  /** The arguments of further kubectl commands, which follow both the edits and their undo. */
  afterwards: string[][];
}

/** Tells an object that this script made from one that someone else gave the same name. */
const MADE_BY = ['metadata', 'annotations', 'grantmap-change'];

const IDENTIFYING = [['kind'], ['rules'], ['roleRef', 'name'], ['subjects'], MADE_BY];

function change(edit: Edit): string {
  const [target, fields] = [targetOf(edit), storedFieldsOf(edit)];
  const expected = fields.map(({ path, from, to }) => expecting(path, [from], to));
  // The version makes the server refuse the patch if the object changes after it was looked at.
  const [start = '', end = ''] = JSON.stringify(
    withValue(treeOfChanges(fields, 'to', null), ['metadata', 'resourceVersion'], '\0'),
  ).split(/(?<="resourceVersion":")\\u0000/);
  const type = isWorkloadKind(target.kind) ? 'strategic' : 'merge';
  return `  if ${dueCall(target, [existing(target), ...expected])}
  then write ${kubectl('patch', ...objectWords(target), `--type=${type}`)} \\
    --patch=${quote(start)}"$version"${quote(end)}
  fi`;
}

/** `isOwn` tells an object that the change set makes from one that it finds. */
function createOrDelete(edit: Edit, isOwn: boolean): string {
  const [target, plain] = [targetOf(edit), manifestOf(editedObject(edit))];
  const manifest = isOwn ? withValue(plain, MADE_BY, digestOf(JSON.stringify(plain))) : plain;
  const isCreated = actionOf(edit) === 'create';
  const expected = IDENTIFYING.flatMap((path) => {
    const value = valueAt(manifest, path) as string | unknown[] | undefined;
    // A server writes no rules as null, and no subjects as nothing.
    if (!value?.length && path[0] !== 'subjects') return [];
    return isCreated ? expecting(path, [undefined], value) : expecting(path, [value], undefined);
  });
  const copy = `"$copies"/${digestOf(refKey(target))}.json`;
  const remove = `write ${kubectl('delete', ...objectWords(target))}`;
  // Every line of the YAML is a key or is indented, so no name can end the here-document.
  const steps = isOwn
    ? isCreated
      ? `write ${kubectl('create', '--filename=-')} <<'EOF'\n${toYaml(manifest)}EOF`
      : remove
    : isCreated
      ? `need_copy ${copy}\n    write ${kubectl('create')} --filename=${copy}`
      : `keep_copy ${copy} ${kubectl('get', ...objectWords(target), '--output=json', '--show-managed-fields')}\n    ${remove}`;
  return `  if ${dueCall(target, [together(expected)])}\n  then ${steps}\n  fi`;
}

const HELPERS = `stop() {
  printf '%s\\n' "$1" >&2
  [ "$pass" = write ] && echo 'Some edits may have been made. It is safe to run this again, or to undo it.' >&2 ||
    echo 'Nothing was changed.' >&2
  exit 1
}
unexpected() { stop "$object$place $1. $advice"; }
# Every object is looked at before the first is written to.
write() {
  case $pass in
  check) "$@" --dry-run=server ;;
  write) "$@" ;;
  esac || stop "$object$place could not be changed."
}`;

const copyHelpers = (
  id: string,
) => `# Grantmap reads only some fields, so an undo takes a deleted object from a whole copy.
copies=\${XDG_STATE_HOME:-\${HOME:-.}/.local/state}/grantmap/${id}
keep_copy() {
  [ "$pass" = write ] || return 0
  copy=$1
  shift
  (umask 077 && mkdir -p "$copies" && "$@" >"$copy") || stop "$object$place was not deleted, because no copy could be saved."
  printf '%s\\n' "A copy of $object$place is in $copy." >&2
}
need_copy() { [ -s "$1" ] || stop "$object$place cannot be restored, because its copy $1 is missing."; }`;

const createsNamespace = (edit: Edit) => actionOf(edit) === 'create' && targetOf(edit).kind === 'Namespace';

function editsFunction(name: string, edits: Edit[], ownAction: 'create' | 'delete', afterwards: string[][]): string {
  const newNamespaces = edits.filter(createsNamespace).map((edit) => targetOf(edit).name);
  const lines = [
    ...edits.map((edit) => {
      const step = actionOf(edit) === 'change' ? change(edit) : createOrDelete(edit, actionOf(edit) === ownAction);
      // A dry run makes no namespace, and the server refuses even a dry run in one that is missing.
      return newNamespaces.includes(targetOf(edit).namespace ?? '') ? `  [ "$pass" = check ] ||\n${step}` : step;
    }),
    ...afterwards.map((words) => `  write ${kubectl(...words)}`),
  ];
  return `${name}() {\n${lines.join('\n') || '  :'}\n}`;
}

/** A POSIX shell script that makes a change set, tries it without storing anything, or takes it back. */
export function changeScript({
  changes: { edits, manual = [] },
  destination,
  heading,
  afterwards,
}: ScriptParts): string {
  const usage = 'Run it with check (the default, a dry run on the server), apply or undo. Each is safe to run twice.';
  const tell = (lead: string, withCommands = true) =>
    manual
      .flatMap(({ text, command }) => [
        `${lead}: ${text}`,
        ...((withCommands && command?.split('\n')) || []).map((line) => `  ${line}`),
      ])
      .map((line) => `  ${say(line)}\n`)
      .join('');
  const done = (words: string) =>
    `echo '${edits.length ? words : 'This script has no edits, so nothing was changed.'}' >&2`;
  const deletes = edits.some((edit) => actionOf(edit) === 'delete');
  return `${[
    scriptHead(destination, [...heading, usage]),
    HELPERS,
    ...(deletes
      ? [copyHelpers(digestOf(JSON.stringify([destination.marks[0] ?? destination.name, edits.map(targetOf)])))]
      : []),
    editsFunction('make_edits', edits, 'create', afterwards),
    // Deleting a namespace would delete all that has been put there since.
    editsFunction(
      'undo_edits',
      inverted(edits.filter((edit) => !edit.outlivesUndo && !createsNamespace(edit))),
      'delete',
      afterwards,
    ),
  ].join('\n\n')}

object= place= advice='Load the cluster in Grantmap again to get a new script.'
case \${1:-check} in
check)
  check_cluster
  for pass in look check; do make_edits; done
  ${done('The server would accept these edits. Nothing was changed.')}
${tell('By hand')}  ;;
apply)
  check_cluster
  for pass in look write; do make_edits; done
  ${done('The edits are made.')}
${tell('Still to do by hand')}  ;;
undo)
  check_cluster
  advice='Undo that later change first, or restore the object by hand: undo_edits in this script has the old values.'
  for pass in look write; do undo_edits; done
  ${done('The edits are undone.')}
${tell('If you did this by hand, undo it too', false)}  ;;
*)
  echo "usage: $0 [check|apply|undo]" >&2
  exit 2
  ;;
esac
`;
}
