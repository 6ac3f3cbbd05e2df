import { type Finding, fingerprint } from '../../engine/findings/findings';
import { uniqueBy } from '../../model/collections';
import { describeRef, refKey } from '../../model/ref';
import type { Severity } from '../../model/severity';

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
export const toSarif = (findings: Finding[], file: string) => ({
  $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
  version: '2.1.0',
  runs: [
    {
      tool: {
        driver: {
          name: 'Grantmap',
          rules: uniqueBy(findings, ({ check }) => check).map(({ check, concern }) => ({
            id: check,
            shortDescription: { text: concern.title },
            fullDescription: { text: concern.consequence },
            help: { text: concern.fix },
          })),
        },
      },
      results: findings.map((finding) => ({
        ruleId: finding.check,
        level: LEVEL[finding.severity],
        message: {
          text: plain(
            `${finding.concern.title}: ${finding.objects.slice(0, 1).map(describeRef)}. ${finding.evidence} ${finding.concern.fix}`,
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
