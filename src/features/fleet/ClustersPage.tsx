import { Answered } from '../../components/Answered';
import { useClusterChoices } from '../../components/clusterChoices';
import { DataTable, TableRows } from '../../components/DataTable';
import { pictureExports } from '../../components/exports';
import { unique } from '../../model/collections';
import { count } from '../../model/text';
import { useAnswerAcross } from '../../state/across';
import { pageOf } from '../../state/answers';
import { read } from '../../state/clusters';
import { saveReportOfClusters } from '../../state/sharing';
import { useView } from '../../state/view';
import { Select } from '../../ui/controls';
import { drawTable } from '../../ui/drawTable';
import { useExport } from '../../ui/exportMenu';
import { Page, Panel } from '../../ui/page';
import { framed, stacked } from '../../ui/picture';
import type { ReplyAcross } from '../../worker/protocol';
import { KeyFigures } from '../overview/Figures';
import { BY_NAME } from './AcrossPage';

type Answer = ReplyAcross<'clustersAcross'>;

/** The whole screen as one picture: every cluster, and the first page of each other table. */
async function draw({ caption, totals, table, people, drift, accounts, levels }: Answer) {
  const tables = [table, ...[people, drift, accounts, levels].filter(({ size }) => size)];
  const pages = await Promise.all(tables.map((each) => pageOf(each, { all: each === table, isExport: true })));
  const sections = pages.map((page) => ({
    title:
      page.rows.length < page.total
        ? `${page.title}: the first ${page.rows.length} of ${count(page.total, 'row')}`
        : page.title,
    drawing: drawTable(page),
  }));
  const figures = totals.map(({ isAtLeast, isFloor, value, label }) =>
    isAtLeast ? `At least ${value} ${label}.` : `${value}${isFloor ? ':' : ''} ${label}.`,
  );
  return framed(stacked(sections), { ...caption, notes: [figures.join(' '), ...caption.notes] });
}

function Clusters({ answer }: { answer: Answer }) {
  const { options } = useView();
  const { caption, totals, table, people, peopleHeadline, drift, accounts, levels, otherLevels, isCompared } = answer;
  const report = {
    name: 'Save report of all clusters',
    run: () => saveReportOfClusters({ path: '/clusters' }, options),
  };
  useExport({ title: 'This screen', isMain: true, items: [...pictureExports('Clusters', () => draw(answer)), report] });
  return (
    <div className="stack across" aria-busy={answer.isPartial}>
      {totals.length > 0 && <KeyFigures figures={totals} />}
      <Panel caption={caption} isHeadline className="clusters">
        <TableRows table={table} onSelect={read} />
      </Panel>
      {totals.length > 0 && (
        <DataTable id="people" title={peopleHeadline} caption={caption} table={people} empty="No one found" />
      )}
      {isCompared && (
        <>
          <DataTable
            id="drift"
            title="Users and groups whose rights differ"
            caption={caption}
            table={drift}
            empty="No differences found"
            above={<small>Each cell shows only what another cluster lacks. What is the same in all is left out.</small>}
          />
          <DataTable
            id="levels"
            title="Namespaces that enforce different levels"
            caption={caption}
            table={levels}
            empty="No differences found"
            above={otherLevels && <small>{otherLevels}</small>}
          />
          <DataTable
            id="accounts"
            title="Service accounts whose rights differ"
            caption={caption}
            table={accounts}
            empty="No differences found"
            above={
              <small>Each is an account of its own cluster, set beside those of the same namespace and name.</small>
            }
          />
        </>
      )}
    </div>
  );
}

/** Narrows the screen to two of the clusters. */
function PairChoice({ pair }: { pair?: string[] }) {
  const { set } = useView();
  const choices = useClusterChoices();
  const [one, other] = pair ?? [];
  const besides = (chosen?: string) => choices.filter(({ id }) => id !== chosen);
  const choose = (id: string) =>
    set({ compare: id && [id, other && other !== id ? other : besides(id)[0]?.id].join() });
  if (choices.length < 3) return null;
  return (
    <div className="row cluster-pair">
      <Select label="Compare" choices={[{ id: '', name: 'All clusters' }, ...choices]} value={one} onChange={choose} />
      {pair && (
        <Select
          label="with"
          choices={besides(one)}
          value={other}
          onChange={(id) => set({ compare: [one, id].join() })}
        />
      )}
    </div>
  );
}

export function ClustersPage() {
  const { href, params } = useView();
  const open = useClusterChoices().map(({ id }) => id);
  const named = unique(params.compare?.split(',') ?? []).filter((id) => open.includes(id));
  const pair = named.length === 2 ? named : undefined;
  const add = (
    <a className="button primary" href={href({ path: '/sources' })}>
      Add or rename
    </a>
  );
  return (
    <Page
      title="Clusters"
      intro={BY_NAME}
      actions={
        <>
          <PairChoice pair={pair} />
          {add}
        </>
      }
    >
      <Answered query={useAnswerAcross('clustersAcross', {}, pair)}>
        {(answer) => <Clusters answer={answer} />}
      </Answered>
    </Page>
  );
}
