import { lazy, Suspense } from 'react';
import { Answered } from '../../components/Answered';
import { formatNumber } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { useIsDark } from '../../state/theme';
import { useView } from '../../state/view';
import { Empty } from '../../ui/content';
import { Segments } from '../../ui/controls';
import { NamespaceMap } from '../../ui/map/NamespaceMap';
import { Page, Panel } from '../../ui/page';
import { DARK, LIGHT } from '../../ui/palette';
import type { Reply } from '../../worker/protocol';
import { Bars, Counts, FindingGroups, Steps } from './Figures';

const MAP_LEVELS = [
  { id: 'suggested', name: 'Should get' },
  { id: 'enforced', name: 'Enforced now' },
];

// The code that draws pictures comes with the other screens.
const MapExport = lazy(() => import('./mapExports'));

function MapPanel({ answer: { caption, mapTitle, by, regions } }: { answer: Reply<'overview'> }) {
  const { set, go } = useView();
  const palette = useIsDark() ? DARK : LIGHT;
  const actions = regions.length > 0 && (
    <>
      <Segments label="Level" choices={MAP_LEVELS} value={by} onChange={(id) => set({ by: id })} />
      <Suspense>
        <MapExport regions={regions} mapTitle={mapTitle} caption={caption} />
      </Suspense>
    </>
  );
  return (
    <Panel title="Pod Security level of every namespace" actions={actions}>
      {regions.length ? (
        <NamespaceMap regions={regions} label={mapTitle} palette={palette} onOpen={go} />
      ) : (
        <Empty title="Nothing to map" />
      )}
    </Panel>
  );
}

function Risks() {
  const { href } = useView();
  const query = useAnswer('risks');
  const { data } = query;
  return (
    <>
      <Panel title="Do these first" caption={data?.caption}>
        <Answered query={query}>
          {({ steps, noSteps }) => (steps.length ? <Steps steps={steps} /> : <Empty title={noSteps} />)}
        </Answered>
      </Panel>
      {data && (
        <div className="columns">
          <Panel title="Who holds sensitive permissions, cluster-wide">
            <Bars figures={data.holders} />
          </Panel>
          <Panel title={data.findings} actions={<a href={href({ path: '/findings' })}>See all</a>}>
            {data.groups.length ? (
              <FindingGroups groups={data.groups} />
            ) : (
              <Empty title="None of the checks that ran found anything" />
            )}
          </Panel>
          {data.seeds && (
            <Panel title="Gardener Seeds">
              <Counts figures={data.seeds} />
            </Panel>
          )}
        </div>
      )}
    </>
  );
}

export function OverviewPage() {
  const { params, href } = useView();
  return (
    <Answered query={useAnswer('overview', { by: params.by })} screen="Overview">
      {(answer) => {
        const { caption, lacking } = answer;
        const actions = lacking.amount > 0 && (
          <>
            <a className="button" href={href(lacking.link)}>
              {lacking.amount === 1 ? 'List it' : `List these ${formatNumber(lacking.amount)}`}
            </a>
            <a className="button primary" href={href({ path: '/plan' })}>
              Plan the changes
            </a>
          </>
        );
        return (
          <Page title="Overview" headline={caption.title} caption={caption} actions={actions}>
            <div className="overview">
              <MapPanel answer={answer} />
              <Risks />
            </div>
          </Page>
        );
      }}
    </Answered>
  );
}
