import { uniqueBy } from '../../model/collections';
import { digestOf } from '../../model/digest';
import type { Gap } from '../../model/gaps';
import { asSentence, gapLines } from '../../model/gaps';
import { causesOf } from '../../model/lossCauses';
import type { Ref } from '../../model/ref';
import { describeRef, refKey } from '../../model/ref';
import type { Severity } from '../../model/severity';
import type { WorkspaceNotice } from '../../model/snapshot';
import { describeNotice, losesInput } from '../../model/snapshot';
import { escapeControls } from '../../model/text';
import { findingId, fingerprint } from './acceptance';
import type { ReportedFinding } from './check';

const LEVEL: Record<Severity, string> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

/** SARIF reads brackets in a message as links, and braces as placeholders. */
const plain = (text: string) =>
  escapeControls(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');

/** GitHub's bands: 9 and above is critical, 7 high, 4 medium, and the rest low. */
const SECURITY_SEVERITY: Record<Severity, string> = {
  critical: '9.5',
  high: '8.0',
  medium: '5.5',
  low: '2.0',
  info: '0.5',
};

export interface Place {
  path: string;
  line: number;
}

/** Where the first of some objects that is in a file starts. */
export type Locate = (objects: Ref[]) => Place;

export const NOWHERE: Place = { path: 'cluster', line: 1 };

const physicalLocation = ({ path, line }: Place) => ({
  artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
  region: { startLine: line, startColumn: 1, endLine: line },
});

/** A subject is mended in its binding. */
const fixedIn = ({ objects, check }: ReportedFinding): Ref[] =>
  check === 'policy' ? [...objects.slice(1), ...objects] : objects;

interface Run {
  /** Gravest first, so that each rule gets its gravest result's severity. */
  findings: ReportedFinding[];
  lost: Gap[];
  notices: WorkspaceNotice[];
  whatIf?: string;
  /** Why the cluster could not be read at all. */
  failure?: string;
}

/** Each cause once, and each file or object that the user can mend. */
function notificationsOf(lost: Gap[], notices: WorkspaceNotice[]): string[] {
  const installing = notices.filter(({ installer, part }) => installer && part !== 'baseline');
  return [
    ...(lost.length ? gapLines(lost) : causesOf(installing).map(({ reason }) => asSentence(reason))),
    ...notices.filter((each) => losesInput(each) && !each.installer).map(describeNotice),
  ];
}

export const toSarif = ({ findings, lost, notices, whatIf, failure }: Run, locate: Locate = () => NOWHERE) => ({
  $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
  version: '2.1.0',
  runs: [
    {
      tool: {
        driver: {
          name: 'Grantmap',
          rules: uniqueBy(findings, ({ rule }) => rule.id).map(({ check, rule, severity }) => ({
            id: rule.id,
            defaultConfiguration: { level: LEVEL[severity] },
            properties: { tags: ['security', check], 'security-severity': SECURITY_SEVERITY[severity] },
            shortDescription: { text: rule.title },
            fullDescription: { text: rule.consequence },
            help: { text: rule.fix },
          })),
        },
      },
      invocations: [
        {
          executionSuccessful: !lost.length && !failure,
          toolExecutionNotifications: (failure ? [failure] : notificationsOf(lost, notices)).map((text) => ({
            level: lost.length || failure ? 'error' : 'note',
            message: { text: plain(text) },
          })),
        },
      ],
      results: findings.map((finding) => ({
        ruleId: finding.rule.id,
        level: LEVEL[finding.severity],
        message: {
          text: plain(
            `${finding.rule.title}: ${finding.objects.slice(0, 1).map(describeRef)}. ${finding.evidence} ${finding.rule.fix}`,
          ),
        },
        locations: [
          {
            physicalLocation: physicalLocation(locate(fixedIn(finding))),
            logicalLocations: uniqueBy(finding.objects, refKey).map((object) => ({
              name: object.name,
              fullyQualifiedName: refKey(object),
              kind: 'resource',
            })),
          },
        ],
        // GitHub reads only the second, and else hashes the line, which several findings share.
        partialFingerprints: {
          'grantmap/v1': fingerprint(finding),
          primaryLocationLineHash: `${digestOf(fingerprint(finding))}:1`,
        },
        properties: { id: findingId(finding), check: finding.check, severity: finding.severity },
        baselineState: finding.isNew === undefined ? undefined : finding.isNew ? 'new' : 'unchanged',
      })),
      ...(whatIf && { properties: { whatIf } }),
    },
  ],
});
