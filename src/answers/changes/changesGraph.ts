import { roleRefOf } from '../../engine/rbac/assignments';
import { groupBy } from '../../model/collections';
import { refOf } from '../../model/ref';
import { count } from '../../model/text';
import { chainGraph, refCard, textCard } from '../shared/chainGraph';
import { describeAssignment, subjectCard } from '../shared/grants';
import { expanded } from '../shared/params';
import { defineQuestion } from '../shared/question';
import { compare, comparisonCaption, permissionsIn } from './comparison';
import { permissionLines } from './permissionText';

export const changesGraph = defineQuestion({
  params: { open: expanded },
  answer(context, { open }) {
    const { subjects } = compare(context);
    const items = subjects.flatMap((change) =>
      (['gained', 'lost'] as const).flatMap((way) =>
        [...groupBy(change[way], ({ assignment }) => assignment)].map(([assignment, same]) => ({
          subject: change.subject,
          way,
          assignment,
          permissions: permissionsIn(same),
        })),
      ),
    );
    return chainGraph({
      caption: comparisonCaption(context),
      columns: ['Subject', 'Binding', 'Role', 'Change'],
      items,
      chain({ subject, way, assignment, permissions }) {
        const role = refCard(2, roleRefOf(assignment.binding));
        const lines = permissionLines(permissions, true);
        const name =
          lines.length === 1 && (lines[0]?.length ?? 0) < 70
            ? (lines[0] as string)
            : count(permissions.length, 'permission');
        const change = textCard(
          3,
          `${way}/${role.id}/${assignment.namespace ?? ''}/${permissions.length}`,
          way === 'gained' ? '+ Gained' : '− Lost',
          name,
          {
            tone: way === 'gained' ? 'warn' : 'info',
            facts: lines,
          },
        );
        return {
          cards: [
            subjectCard(context.cluster, 0, subject),
            refCard(1, refOf(assignment.binding)),
            role,
            { ...change, formerId: `${change.formerId}/${role.id}/${assignment.namespace}` },
          ],
          style: way === 'gained' ? 'added' : 'removed',
          why: [`${way === 'gained' ? 'Now' : 'Before'}: ${describeAssignment(assignment)}.`],
        };
      },
      tail: () => [],
      noun: 'change',
      open,
    });
  },
});
