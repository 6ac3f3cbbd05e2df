import { dequal } from 'dequal';
import { grantCards, subjectCard, textCard } from '../../answers/cards';
import { chainGraphAndTable, GRANT_COLUMNS } from '../../answers/chainGraph';
import { describeHolding } from '../../answers/grants';
import { expanded } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { grantKey } from '../../apiserver/grant';
import { grantsNaming } from '../../apiserver/grantLookups';
import { describeScope } from '../../apiserver/match';
import { sensitivePartOf } from '../../comparison/granted';
import { consultApart } from '../../model/gaps';
import type { Card } from '../../model/graph';
import { refKey } from '../../model/ref';
import { isAtLeast } from '../../model/severity';
import { sortInSteps } from '../../model/steps';
import { count, listed } from '../../model/text';
import { describeAbility } from '../../sensitive/exposures';
import { compare, comparisonCaption } from './comparison';
import { grantedLines, sensitivityOfGranted } from './grantedText';

const STYLES = { gained: 'added', lost: 'removed' } as const;
const TONES = { gained: 'warn', lost: 'info' } as const;

export const changesGraph = defineQuestion({
  params: { open: expanded },
  answer(context, _, steps) {
    const { before, subjects } = compare(context);
    const all = steps.once(() =>
      subjects.flatMap((change) =>
        (['gained', 'lost'] as const).flatMap((way) =>
          change[way].map((granted) => ({ subject: change.subject, way, granted })),
        ),
      ),
    );
    const items = sortInSteps(
      steps,
      all,
      ({ way, granted }) => -sensitivityOfGranted(context.cluster, [granted]) - (way === 'gained' ? 1e6 : 0),
    );
    return chainGraphAndTable(
      {
        caption: steps.once(() => comparisonCaption(context)),
        columns: [...GRANT_COLUMNS, { title: 'Change', noun: 'change' }],
        edgeMeaning: 'a binding that stays',
        items,
        chain({ subject, way, granted }) {
          const { grant, permissions } = granted;
          const middle = grantCards(1, grant);
          const role = middle.at(-1) as Card;
          const lines = grantedLines(context.cluster, [granted]);
          const { exposures } = sensitivePartOf(context.cluster, granted);
          const [worst] = exposures;
          const isShort = lines.length === 1 && (lines[0]?.length ?? 0) < 70;
          const plain = isShort ? (lines[0] as string) : count(permissions.length, 'permission');
          const name = worst ? `${listed(exposures.map(describeAbility), 2)} ${describeScope(grant.namespace)}` : plain;
          const other = way === 'gained' ? before : context.cluster;
          const isBoundOnBothSides = consultApart(() => grantsNaming(other, grant.subject)).value.some(
            (each) => grantKey(each) === grantKey(grant) && dequal(each.roleRef, grant.roleRef),
          );
          const change = textCard(
            3,
            `${way}/${role.id}/${grant.namespace ?? ''}/${permissions.length}`,
            way,
            way === 'gained' ? '+ Gained' : '− Lost',
            name,
            {
              tone: way === 'gained' && worst && isAtLeast(worst.severity, 'high') ? 'bad' : TONES[way],
              facts: lines,
            },
          );
          return {
            cards: [subjectCard(context.cluster, 0, subject), ...middle, change],
            style: STYLES[way],
            plainUntil: isBoundOnBothSides ? role.id : undefined,
            steps: [
              { text: `${way === 'gained' ? 'Now' : 'Before'}: ${describeHolding(grant)}.` },
              { text: `It ${way === 'gained' ? 'gains' : 'loses'} ${count(permissions.length, 'permission')}.`, lines },
            ],
          };
        },
        outline: ({ subject, way }) => ({
          id: `0:${refKey(subject)}`,
          column: 0,
          style: STYLES[way],
          tail: [
            textCard(3, way, way, way === 'gained' ? '+ Gained' : '− Lost', 'further permissions', {
              tone: TONES[way],
            }),
          ],
        }),
      },
      steps,
    );
  },
});
