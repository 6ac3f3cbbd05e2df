import { FilePlus } from 'lucide-react';
import { type FormEvent, useMemo } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { typedIn } from '../../components/RequestFields';
import { queryOf } from '../../formats/links';
import { escapeControls } from '../../model/text';
import type { Params, Warning } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { tryFiles, uploadsOf } from '../../state/loading';
import { copyText, download } from '../../state/sharing';
import { setDefaultNamespace, useStore } from '../../state/store';
import { useView } from '../../state/view';
import { Code, Empty } from '../../ui/content';
import { Button, Field, FileButton, Segments, Select, Toggle } from '../../ui/controls';
import { useExport } from '../../ui/exportMenu';
import { Page, Panel } from '../../ui/page';
import { DeployerField } from './DeployerField';

const TOOLS = [
  { id: '', name: 'kubectl apply' },
  { id: 'server-side', name: 'Server-side apply' },
  { id: 'helm', name: 'Helm' },
];

const VIEWS = [
  { id: '', name: 'What is refused today' },
  { id: 'role', name: 'The role that it needs' },
];

const OPTIONS = {
  prune: 'May prune',
  wait: 'May wait for rollouts',
  missing: 'Only what it lacks today',
  bind: 'May bind its roles by name',
  escalate: 'May escalate',
};

function Question({ release }: { release?: string }) {
  const { params, set } = useView();
  const { as, groups, tool } = params;
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    set({ ...typedIn(event.currentTarget), page: undefined });
  };
  return (
    <form key={[as, groups, release].join()} className="form" onSubmit={submit} aria-label="Deployer">
      <DeployerField as={as} />
      <Field label="Further groups" name="groups" defaultValue={groups} placeholder="none" />
      <Select label="With" choices={TOOLS} value={tool} onChange={(id) => set({ tool: id })} />
      {tool === 'helm' && <Field label="Namespace of the release" name="release" defaultValue={release} />}
      <div>
        <Button type="submit" primary={!as}>
          Check
        </Button>
      </div>
    </form>
  );
}

function Role({ deployer, warnings }: { deployer: Params; warnings: Warning[] }) {
  const { params, set } = useView();
  const chosen = { ...deployer, ...Object.fromEntries(Object.keys(OPTIONS).map((key) => [key, params[key]])) };
  const query = useAnswer('deployerRole', chosen);
  const { caption: own, yaml = '' } = query.data ?? {};
  // The checks beside the role say what its own warnings would.
  const caption = useMemo(() => own && { ...own, warnings }, [own, warnings]);
  const items = [
    { name: 'Copy YAML', run: () => copyText(yaml, 'YAML') },
    { name: 'Download YAML', run: () => download('deployer-role.yaml', yaml) },
  ];
  useExport(yaml ? { title: 'The role', items, isMain: true } : undefined);
  return (
    <Panel caption={caption} isHeadline className="deployer-role">
      <div className="row">
        {Object.entries(OPTIONS).map(([key, label]) => (
          <Toggle
            key={key}
            label={label}
            checked={Boolean(params[key])}
            onChange={(isOn) => set({ [key]: isOn ? '1' : undefined }, true)}
          />
        ))}
      </div>
      <div className="split wide">
        <Answered query={query}>
          {({ objects }) => (objects ? <Code text={objects} what="YAML" /> : <Empty title="No role is needed" />)}
        </Answered>
        <FixPanel aim={{ deployer: queryOf(chosen) }} withoutDiffs />
      </div>
    </Panel>
  );
}

export function DeployerPage() {
  const { params, options, set } = useView();
  const { as, groups, tool, release } = params;
  const deployer = { as, groups, tool, release, shortAccounts: '1' };
  const defaultNamespace = useStore((state) => state.defaultNamespace);
  const choices = useAnswer('deployerChoices');
  const manifests = choices.data?.manifests;
  const query = useAnswer('deployerRefusals', deployer, Boolean(manifests && as));
  const tab = params.tab === 'role' ? 'role' : '';
  const opener = (
    <FileButton icon={FilePlus} primary={!manifests} onFiles={(files) => tryFiles(uploadsOf(files), options)}>
      {manifests ? 'Add manifests' : 'Open manifests'}
    </FileButton>
  );
  const getRole = (
    <Button primary onClick={() => set({ tab: 'role' })}>
      Get the role
    </Button>
  );
  const answers = (
    <Answered query={query}>
      {({ caption, table }) => (
        <>
          <div className="tabs">
            <Segments label="View" choices={VIEWS} value={tab} onChange={(id) => set({ tab: id })} />
          </div>
          {tab === 'role' ? (
            <Role deployer={deployer} warnings={caption.warnings} />
          ) : (
            <DataTable isHeadline caption={caption} table={table} actions={getRole} empty="Nothing is refused" />
          )}
        </>
      )}
    </Answered>
  );
  return (
    <Page
      title="Deployer role"
      intro={
        manifests
          ? escapeControls(`Applying ${manifests}.`)
          : 'See what a pipeline or a person would be refused, and get the least role that lets it deploy.'
      }
      actions={manifests && opener}
    >
      <Answered query={choices}>
        {() =>
          manifests ? (
            <>
              <div className="panel">
                <Question release={query.data?.release ?? release} />
              </div>
              {as && answers}
            </>
          ) : (
            <div className="panel">
              <Empty title="Which manifests are to be applied?">
                <p>Open or drop them here: YAML files, a folder, or the output of helm template or kustomize build.</p>
                {!options.hideNames && (
                  <Field
                    label="Namespace for objects that name none"
                    value={defaultNamespace}
                    onChange={({ target }) => setDefaultNamespace(target.value)}
                  />
                )}
                {opener}
                <small>They never leave this browser, and the cluster is never touched.</small>
              </Empty>
            </div>
          )
        }
      </Answered>
    </Page>
  );
}
