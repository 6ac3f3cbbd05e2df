import type { ReportedFinding } from '../../engine/findings/findings';
import { fingerprint } from '../../engine/findings/findings';
import { uniqueBy } from '../../model/collections';
import type { Gap } from '../../model/gaps';
import { describeRef, refKey } from '../../model/ref';
import type { Severity } from '../../model/severity';
import type { WorkspaceNotice } from '../../model/snapshot';
import { describeNotice, losesInput } from '../../model/snapshot';
import { gapLines } from '../../model/view';

const LEVEL: Record<Severity, string> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

/** SARIF reads brackets in a message as links, and braces as placeholders. */
const plain = (text: string) => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

/** `file` is where code scanning shows the results: objects keep no line numbers. */
export const toSarif = (findings: ReportedFinding[], file: string, lost: Gap[], notices: WorkspaceNotice[]) => ({
  $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
  version: '2.1.0',
  runs: [
    {
      tool: {
        driver: {
          name: 'Grantmap',
          rules: uniqueBy(findings, ({ check }) => check).map(({ check, rule }) => ({
            id: check,
            shortDescription: { text: rule.title },
            fullDescription: { text: rule.consequence },
            help: { text: rule.fix },
          })),
        },
      },
      invocations: [
        {
          executionSuccessful: !lost.length,
          toolExecutionNotifications: [...gapLines(lost), ...notices.filter(losesInput).map(describeNotice)].map(
            (text) => ({
              level: 'error',
              message: { text: plain(text) },
            }),
          ),
        },
      ],
      results: findings.map((finding) => ({
        ruleId: finding.check,
        level: LEVEL[finding.severity],
        message: {
          text: plain(
            `${finding.rule.title}: ${finding.objects.slice(0, 1).map(describeRef)}. ${finding.evidence} ${finding.rule.fix}`,
          ),
        },
        locations: [
          {
            physicalLocation: { artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') } },
            logicalLocations: uniqueBy(finding.objects, refKey).map((object) => ({
              name: object.name,
              fullyQualifiedName: refKey(object),
              kind: 'resource',
            })),
          },
        ],
        partialFingerprints: { 'grantmap/v1': fingerprint(finding) },
        baselineState: finding.isNew === undefined ? undefined : finding.isNew ? 'new' : 'unchanged',
      })),
    },
  ],
});
