import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { Term } from '../../components/Term';
import { useShownRows } from '../../components/useShownRows';
import { count, formatNumber } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { CellView } from '../../ui/content';
import { Segments } from '../../ui/controls';
import { Page } from '../../ui/page';

export function NamespacesPage() {
  const { path, params, set, go, href } = useView();
  const { status, level, enforced, lacking, enforcing, withoutSystem, filter, sort } = params;
  // These come with a figure of the Overview, and have no control of their own.
  const narrowing = { level, enforced, lacking, enforcing, withoutSystem };
  const isNarrowed = Object.values(narrowing).some(Boolean);
  const query = useAnswer('namespaces', { status, ...narrowing, names: params.names });
  const isAnswered = query.data && !query.isPlaceholderData;
  const chosen = (isAnswered ? query.data.ticked : params.names?.split('/')) ?? [];
  const names = chosen.join('/') || undefined;
  const isFiltered = Boolean(status || isNarrowed || filter) && !names;
  const shown = useShownRows(isFiltered && !query.isPlaceholderData ? query.data?.table : undefined, filter);
  const ticking = {
    isTicked: (name: string) => chosen.includes(name),
    onTick: (name: string, ticked: boolean) =>
      set({ names: (ticked ? [...chosen, name] : chosen.filter((each) => each !== name)).join('/') }, true),
  };
  const hasSccs = useAnswer('clusterInfo').data?.hasSccs;
  const intro = (
    <>
      The <Term of="Pod Security" /> level that each namespace enforces now, and the one that it should get
      {hasSccs ? (
        <>
          {' '}
          by its <Term of="SCC">SCCs</Term>.
        </>
      ) : (
        ' by its workloads.'
      )}
    </>
  );
  const due = query.data?.due ?? 0;
  const planText = shown ? 'Plan the changes in this list' : `Plan ${count(due, 'label change')}`;
  const planLink = Boolean(names || (due && (!isFiltered || shown?.length))) && (
    <a className="button primary" href={href({ path: '/plan', params: { names, among: shown?.join('/') } })}>
      {names ? `Plan ${count(chosen.length, 'namespace')}` : planText}
    </a>
  );
  return (
    <Page title="Namespaces" intro={intro} actions={planLink}>
      <Answered query={query}>
        {({ caption, table, statuses, sharedReasons, filters: described }) => {
          const choices = [
            { id: 'all', name: `All · ${formatNumber(statuses.reduce((sum, { amount }) => sum + amount, 0))}` },
            ...(isNarrowed
              ? [
                  {
                    id: 'narrowed',
                    name: `Those that ${described || 'are not system namespaces'} · ${formatNumber(table.size)}`,
                  },
                ]
              : []),
            ...statuses.map(({ id, text, amount }) => ({ id, name: `${text} · ${formatNumber(amount)}` })),
          ];
          const onChange = (id: string) =>
            id !== 'narrowed' && go({ path, params: { status: id === 'all' ? undefined : id, names, filter, sort } });
          const filters = (
            <>
              <Segments
                label="Status"
                choices={choices}
                value={isNarrowed ? 'narrowed' : (status ?? 'all')}
                onChange={onChange}
              />
              {sharedReasons.length > 0 && (
                <ul className="legend" aria-label="Reasons that many rows share">
                  <li>Why, unless a row says otherwise:</li>
                  {sharedReasons.map((cell) => (
                    <li key={cell.text}>
                      <CellView cell={cell} />
                    </li>
                  ))}
                </ul>
              )}
            </>
          );
          return (
            <DataTable
              isHeadline
              caption={caption}
              table={table}
              ticking={ticking}
              above={filters}
              empty={status || isNarrowed ? 'No namespace matches' : 'No namespaces were read'}
            />
          );
        }}
      </Answered>
    </Page>
  );
}
