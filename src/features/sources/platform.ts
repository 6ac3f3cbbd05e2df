import { iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { describeScope } from '../../apiserver/match';
import { IAM_KINDS } from '../../model/iam';
import { refCell } from '../../model/view';
import { cloudAccesses } from '../../plugins/cloud/access';
import { describeDistribution, distributionOf } from '../../plugins/cloud/distribution';
import { assignedRole, doubtOf } from '../../plugins/cloud/grants';

/** Which distribution the cluster is of, and what its cloud's IAM gives. */
export const platform = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const distribution = distributionOf(cluster);
    const rows = cloudAccesses(cluster).flatMap((access) => access.assignments.map((each) => ({ access, ...each })));
    return {
      caption: captionOf(context, 'What IAM gives', [], iamWarnings(cluster)),
      summary: distribution
        ? `${describeDistribution(cluster)}, recognised by ${distribution.why}.`
        : 'The platform could not be recognised from these objects.',
      files: cluster.snapshot.iam?.name,
      notes: iamNotes(cluster),
      table: new Table('What IAM gives', rows, [
        { id: 'subject', title: 'Subject', cell: ({ subject, displayName }) => refCell(subject, displayName) },
        {
          id: 'role',
          title: 'Role',
          cell: (row) => ({ text: assignedRole(row.access, row).name, sub: doubtOf(row.access, row) }),
        },
        { id: 'scope', title: 'Scope', cell: (row) => describeScope(row.namespacePattern?.text ?? row.namespace) },
        {
          id: 'given-by',
          title: 'Given by',
          cell: ({ access, source }) => ({ text: source, sub: IAM_KINDS[access.cloud].source }),
        },
      ]),
    };
  },
});
