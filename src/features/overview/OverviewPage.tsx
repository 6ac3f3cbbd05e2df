import { lazy, Suspense } from 'react';
import { Answered } from '../../components/Answered';
import { count } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { useIsDark } from '../../state/theme';
import { useView } from '../../state/view';
import { Empty } from '../../ui/content';
import { NamespaceMap } from '../../ui/map/NamespaceMap';
import { Page, Panel } from '../../ui/page';
import { DARK, LIGHT } from '../../ui/palette';
import type { Reply } from '../../worker/protocol';
import { Bars, Counts, FindingGroups, KeyFigures, Steps } from './Figures';

const MAP_TITLE = 'Every namespace, by the Pod Security level that it enforces now';

// The code that draws pictures comes with the other screens.
const MapExport = lazy(() => import('./mapExports'));

function MapPanel({ answer: { caption, regions } }: { answer: Reply<'overview'> }) {
  const { go } = useView();
  const palette = useIsDark() ? DARK : LIGHT;
  const actions = regions.length > 0 && (
    <Suspense>
      <MapExport regions={regions} mapTitle={MAP_TITLE} caption={caption} />
    </Suspense>
  );
  return (
    <Panel title="The Pod Security level that each namespace enforces now" actions={actions}>
      {regions.length ? (
        <NamespaceMap regions={regions} label={MAP_TITLE} palette={palette} onOpen={go} />
      ) : (
        <Empty title="No namespaces were read" />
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
          <Panel
            title={data.caption.isFirst ? 'Findings so far' : data.findings}
            actions={<a href={href({ path: '/findings' })}>See all</a>}
          >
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
  const { href } = useView();
  const query = useAnswer('overview');
  // Asked second, so that the map does not wait for paths and findings.
  const risks = useAnswer('risks', {}, Boolean(query.data));
  return (
    <Answered query={query} screen="Overview">
      {(answer) => {
        const { caption, lacking } = answer;
        const actions = lacking.amount > 0 && (
          <a className="button primary" href={href(lacking.link)}>
            Plan {count(lacking.amount, 'label change')}
          </a>
        );
        return (
          <Page title="Overview" headline={caption.title} caption={caption} actions={actions}>
            {!risks.error && <KeyFigures figures={risks.data?.figures} isFirst={risks.data?.caption.isFirst} />}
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
