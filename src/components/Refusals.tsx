import type { Caption } from '../model/view';
import { useView } from '../state/view';
import type { TableHandle } from '../worker/protocol';
import { DataTable } from './DataTable';
import { FixPanel } from './FixPanel';

interface Props {
  answer: { caption: Caption; refused: TableHandle };
  isHeadline?: boolean;
}

export function Refusals({ answer: { caption, refused }, isHeadline }: Props) {
  const { params, set } = useView();
  return (
    <DataTable
      id="refused"
      title="Refused requests"
      isHeadline={isHeadline}
      caption={caption}
      table={refused}
      empty="The audit log shows no refused requests"
      selected={params.refusal}
      onSelect={(id) => set({ refusal: id === params.refusal ? undefined : id })}
      side={params.refusal && <FixPanel aim={{ refusal: params.refusal }} />}
    />
  );
}
