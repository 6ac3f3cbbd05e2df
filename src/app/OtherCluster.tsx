import { ClusterList } from '../components/ClusterList';
import { useClusterChoices } from '../components/clusterChoices';
import { SCREENS } from '../model/screens';
import { escapeControls } from '../model/text';
import { read } from '../state/clusters';
import { useCluster, useView } from '../state/view';
import { Banner, Button, Loading } from '../ui/controls';
import { Page } from '../ui/page';

function Choices() {
  const { href } = useView();
  return (
    <ul className="panel cluster-choices" aria-label="Clusters">
      {useClusterChoices().map(({ id, name, state, link }) => (
        <li key={id}>
          <a className="button" href={href(link)}>
            {escapeControls(name)} {state && <small>{state}</small>}
          </a>
        </li>
      ))}
    </ul>
  );
}

/** Stands for a screen that shows one cluster, while all are chosen. */
export function WhichCluster() {
  const title = SCREENS[useView().home]?.menu ?? 'This screen';
  return (
    <Page title={title} headline={`${title}: which cluster?`} intro="This screen shows one cluster at a time.">
      <Choices />
    </Page>
  );
}

/** Stands for every screen of a cluster that is not loaded. No other cluster's answers take its place. */
export function UnreadCluster() {
  const { path } = useView();
  const [id, isReading] = [useCluster((cluster) => cluster.id), useCluster(({ readings }) => readings.length > 0)];
  const cluster = useClusterChoices().find((each) => each.id === id);
  if (!cluster)
    return (
      <Page
        title="This link is for a cluster that is not open"
        intro="A cluster that is added in the app stays in its tab. Choose one of those that are open here."
      >
        <Choices />
      </Page>
    );
  if (!cluster.problem) return isReading ? null : <Loading />;
  return (
    <Page title={`${cluster.name} could not be read`}>
      <Banner tone="warn" text={cluster.problem}>
        <Button primary onClick={() => read(cluster.id)}>
          Retry
        </Button>
      </Banner>
      {path === '/sources' && <ClusterList />}
    </Page>
  );
}
