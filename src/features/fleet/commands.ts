import { markdownCaption, markdownRows, markdownText } from '../../formats/tables';
import { InputError } from '../../model/errors';
import type { CallAcross, RequestOptions } from '../../terminal/command';
import { applyGate, type GateOptions } from '../../terminal/gates';
import { aboutCluster, print, printAnswer, printCaveats, printJson, printTables, warn } from '../../terminal/print';
import { requestParams } from '../access/commands';
import { findings } from '../findings/findings';
import { locator } from '../findings/locate';
import { toSarif } from '../findings/sarif';
import type { Options as HandingOut } from '../fixes/commands';
import { type ReviewOptions, reviewParams } from '../review/commands';
import { findingsAcross, findingsPart } from './findings';
import { clustersAcross, fleetPart } from './fleet';
import { commonJson, fleetOf, namesOf, unreadOf } from './join';
import { offboardAcross, offboardPart } from './offboarding';
import { peoplePart, reviewAcross } from './people';
import { whoCanAcross, whoCanPart } from './whoCan';

export async function runFleet({ options: { output }, askEach }: CallAcross<unknown>): Promise<void> {
  const answer = clustersAcross(fleetOf(await askEach((context) => fleetPart(context))));
  const tables = [answer.people, answer.drift, answer.accounts, answer.levels];
  if (output !== 'markdown') printAnswer(answer, output);
  if (output === 'table') printTables(tables);
  if (output !== 'markdown') return;
  printCaveats(answer.caption);
  const sections = [answer.table, ...tables]
    .filter(({ size }) => size)
    .map((table) => `### ${markdownText(table.title)}\n\n${markdownRows(table.page({ all: true, isExport: true }))}`);
  print(`${[markdownCaption(answer.caption), ...sections].join('\n\n')}\n`);
}

async function runWhoCan({ options, words, askEach }: CallAcross<RequestOptions>): Promise<void> {
  const params = requestParams(options, words);
  printAnswer(whoCanAcross(fleetOf(await askEach((context) => whoCanPart(context, params)))), options.output);
}

async function runReview({ options, askEach }: CallAcross<ReviewOptions>): Promise<void> {
  if (options.output === 'html')
    throw new InputError('The review’s document is of one cluster. For several, use -o csv, or report --view /review.');
  const params = reviewParams(options);
  printAnswer(reviewAcross(fleetOf(await askEach((context) => peoplePart(context, params)))), options.output);
}

async function runOffboard({ options, words: [user], askEach }: CallAcross<HandingOut>): Promise<void> {
  if (options.format ?? options.write)
    throw new InputError('A script or an edit is for one cluster. Give one at a time, as --context or --cluster.');
  printAnswer(offboardAcross(fleetOf(await askEach((context) => offboardPart(context, { user })))), options.output);
}

/** Each cluster is a run of its own, so that GitHub keeps their alerts apart. */
const sarifRun = (name: string, run: object) => ({ ...run, automationDetails: { id: `${encodeURIComponent(name)}/` } });

async function runFindings({ options, askEach }: CallAcross<GateOptions>): Promise<void> {
  const [{ output, failOn }, params] = [options, { all: options.all ? '1' : undefined }];
  const fleet = fleetOf(
    await askEach(async (context, own) => {
      const answer = findings(context, params);
      return {
        ...findingsPart(context, params),
        caption: answer.caption,
        noun: answer.newOnes ? 'new finding' : 'finding',
        verdict: failOn && answer.gate(failOn),
        json: output === 'json' ? answer.json() : undefined,
        sarif: output === 'sarif' ? toSarif(answer.forSarif(), await locator(context, own)) : undefined,
      };
    }),
  );
  const { caption, table } = findingsAcross(fleet);
  const json = () => ({
    ...commonJson(fleet, caption, ({ json: own }) => ({ ...own, findings: undefined })),
    findings: fleet.read.flatMap(({ name, part }) => part.json?.findings.map((each) => ({ cluster: name, ...each }))),
  });
  if (output === 'sarif') {
    const runs = fleet.members.flatMap(({ name, part, problem = '' }) =>
      (part?.sarif ?? toSarif({ findings: [], lost: [], notices: [], failure: problem })).runs.map((run) =>
        sarifRun(name, run),
      ),
    );
    printJson({ ...fleet.read[0]?.part.sarif, runs });
    printCaveats(caption);
  } else printAnswer({ caption, table, json }, output);
  if (!failOn) return;
  for (const {
    name,
    part: { verdict, noun },
  } of fleet.read)
    if (verdict) aboutCluster.run(name, () => applyGate(() => verdict, noun, options));
  const unread = unreadOf(fleet);
  if (!unread.length) return;
  warn(`The gate cannot be decided without ${namesOf(unread, 8)}.`);
  process.exitCode = 2;
}

/** What these commands do when they are given several clusters. */
export const RUN_ACROSS: Record<string, (call: CallAcross<never>) => Promise<void>> = {
  fleet: runFleet,
  findings: runFindings,
  'who-can': runWhoCan,
  review: runReview,
  offboard: runOffboard,
};
