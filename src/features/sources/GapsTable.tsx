import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { useAnswer } from '../../state/answers';

/** Each cause of a gap, with what to do about it. */
export function GapsTable({ title }: { title: string }) {
  return (
    <Answered query={useAnswer('sources')}>
      {({ caption, causes }) =>
        causes.size > 0 && <DataTable id="gaps" title={title} caption={caption} table={causes} />
      }
    </Answered>
  );
}
