import type { SubmitEvent } from 'react';
import { namespacesInScope } from '../model/assumptions';
import { useAnswer } from '../state/answers';
import { useView } from '../state/view';
import { Banner, Button, Field, Segments } from '../ui/controls';
import { Panel } from '../ui/page';

const CHOICES = [
  { id: '', name: 'As the content suggests' },
  { id: 'cluster', name: 'The whole cluster' },
  { id: 'sample', name: 'A sample' },
];

/** For a guess that only the user can confirm. A sample is no such guess, so its answers just say what they lack. */
export function ScopeBanner({ inferred }: { inferred: string }) {
  const { setOptions } = useView();
  return (
    <Banner tone="info" text={`${inferred} Other namespaces are not counted.`}>
      <Button onClick={() => setOptions({ scope: 'cluster' })}>They are the whole cluster</Button>
    </Banner>
  );
}

/** Lets the user say what exported files cover. */
export function ScopePanel() {
  const { options, setOptions } = useView();
  const scope = useAnswer('clusterInfo').data?.scope;
  if (!scope) return null;
  const namespaces = namespacesInScope(options.scope ?? '').join(', ');
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    setOptions({ scope: String(new FormData(event.currentTarget).get('namespaces')).trim() });
  };
  return (
    <Panel
      title="What the files cover"
      actions={
        <Segments
          label="Scope"
          choices={CHOICES}
          value={options.scope ?? ''}
          onChange={(id) => setOptions({ scope: id })}
        />
      }
    >
      <p>
        {scope.inferred ??
          (options.scope ? 'Answers follow your choice.' : 'These files seem to cover the whole cluster.')}{' '}
        {scope.isSample
          ? 'Anything that they leave out may still exist in the cluster. For complete answers, export the whole cluster.'
          : 'An export does not record what it covers, so Grantmap works that out from its content. Change it if you know better.'}
      </p>
      <form key={namespaces} className="form" onSubmit={submit} aria-label="Scope by namespace">
        <Field label="Only these namespaces" name="namespaces" defaultValue={namespaces} placeholder="shop, payments" />
        <div>
          <Button type="submit">Set the scope</Button>
        </div>
      </form>
    </Panel>
  );
}
