import { Answered } from '../../components/Answered';
import { FixPanel } from '../../components/FixPanel';
import { namespaceLink, workloadLink } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Page, Panel } from '../../ui/page';

/** One workload of a namespace: whether its next pod is admitted, why, and what would fix it. */
export function WorkloadVerdictView({ name }: { name: string }) {
  const { params, href } = useView();
  const query = useAnswer('levelPreview', { name, version: params.version, workload: params.workload });
  return (
    <Answered query={query} screen="Workload">
      {({ caption, verdict, level, version, selected, hasFixes }) =>
        verdict && (
          <Page
            title="Workload"
            headline={verdict.headline}
            caption={caption}
            intro="A new pod must pass every admission check. Pods that already run are not checked again."
            actions={
              <>
                <a className="button" href={href(namespaceLink(name))}>
                  Open its namespace
                </a>
                {verdict.hasSccs && (
                  <a className="button" href={href(workloadLink(verdict.workload))}>
                    See what each SCC says
                  </a>
                )}
              </>
            }
          >
            <div className="beside">
              <Panel title="What each admission check says">
                <Sections sections={verdict.sections} />
              </Panel>
              {verdict.isRefusedBySccs ? (
                <Panel title="Fixes, least privilege first">
                  <FixPanel aim={{ workload: selected }} />
                </Panel>
              ) : (
                <Panel title={`Compared with the ${level} level`}>
                  <Sections sections={verdict.atLevel} />
                  {hasFixes && <FixPanel aim={{ workload: selected, level, version }} />}
                </Panel>
              )}
            </div>
          </Page>
        )
      }
    </Answered>
  );
}
