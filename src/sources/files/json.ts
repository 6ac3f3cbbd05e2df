import { JSONParser, TokenizerError, TokenParserError } from '@streamparser/json';
import { isRecord } from '../../model/records';
import { withoutDumpedLogs } from './dumpedLogs';
import { CutOff, SyntaxFault } from './hints';
import { LIMITS, tooDeep } from './limits';
import { decodeInSteps, type Sink, withoutBatchedItems } from './listBatches';

export function readJson(bytes: Uint8Array, head: string, sink: Sink, onProgress: (done: number) => void): void {
  checkNesting(head);
  const chunks = withoutBatchedItems(decodeInSteps(bytes, onProgress), sink);
  if (bytes.length > LIMITS.wholeJsonBytes) {
    readSequence(chunks, head, sink);
    return;
  }
  const text = [...chunks].join('');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    // Several documents in a row, or a fault, which the sequence parser then names.
    readSequence([withoutDumpedLogs(text).replace(/^---.*$|\ufeff/gm, '')], head, sink);
    return;
  }
  sink(document);
}

/** Turns away a tower of brackets before a parser builds it. */
function checkNesting(head: string): void {
  let depth = 0;
  for (const [token] of head.matchAll(/"(?:[^"\\]|\\.)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth > LIMITS.nesting) throw tooDeep();
  }
}

/** Hands each list item over as it ends and then forgets it, so that a list is never in memory whole. */
function readSequence(chunks: Iterable<string>, head: string, sink: Sink): void {
  const parser = new JSONParser({
    separator: '',
    paths: ['$', head.trimStart().startsWith('[') ? '$.*' : '$.items.*'],
  });
  parser.onValue = ({ value, parent, stack }) => {
    if (stack.length === 0) return sink(value);
    const root = stack[1]?.value;
    const list = isRecord(root) ? root : undefined;
    // An item without a kind waits in its list until the list's own kind is known.
    if (!Array.isArray(parent) || !((isRecord(value) && value.kind) || list?.kind)) return;
    parent.pop();
    sink(value, list);
  };
  try {
    for (const chunk of chunks) parser.write(chunk);
  } catch (error) {
    if (!(error instanceof TokenizerError || error instanceof TokenParserError)) throw error;
    throw new SyntaxFault(`is not valid JSON: ${error.message.replace(/ in state \w+| at chunk position.*/, '')}.`);
  }
  try {
    if (!parser.isEnded) parser.end();
  } catch {
    throw new CutOff('is cut off: the JSON ends in the middle of a value. Export it again.');
  }
}
