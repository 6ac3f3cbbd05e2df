import { Users, X } from 'lucide-react';
import { type SubmitEvent, useLayoutEffect, useRef } from 'react';
import { Answered } from '../../components/Answered';
import { DataTable } from '../../components/DataTable';
import { parseRefKey } from '../../model/ref';
import { escapeControls, formatNumber } from '../../model/text';
import type { Params } from '../../model/view';
import { ask, useAnswer } from '../../state/answers';
import { setOwnFile } from '../../state/loading';
import { download, share } from '../../state/sharing';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Button, Field, FileButton, Select, Toggle } from '../../ui/controls';
import { Page } from '../../ui/page';

function Grants({ scope, cell }: { scope: Params; cell: string }) {
  const { set } = useView();
  const choose = (id: string) => set({ cell: id });
  return (
    <Answered query={useAnswer('reviewGrants', { ...scope, cell })}>
      {({ title, note, sections, peers, places }) => (
        <>
          <div className="row">
            <h2 className="grow">{escapeControls(title)}</h2>
            <Button icon={X} label="Close the details" quiet onClick={() => set({ cell: undefined })} />
          </div>
          {note && <p>{escapeControls(note)}</p>}
          {peers.length > 1 && <Select label="Who" choices={peers} value={cell} onChange={choose} />}
          {places.length > 1 && <Select label="Where" choices={places} value={cell} onChange={choose} />}
          <Sections sections={sections} />
        </>
      )}
    </Answered>
  );
}

function useReviewFiles(scope: Params) {
  const { options } = useView();
  const save = (format: string, start = '') =>
    share(async () => {
      const { text, date } = await ask('reviewFile', { ...scope, format }, options);
      download(`access-review-${date}.${format}`, start + text);
    });
  return [
    { name: 'Document to print (HTML)', run: () => save('html') },
    // The byte order mark makes spreadsheets read the file as UTF-8.
    { name: 'Spreadsheet (CSV)', run: () => save('csv', '\ufeff') },
  ];
}

export function ScopeForm({ scope, permissions }: { scope: Params; permissions: { id: string; name: string }[] }) {
  const { go, path } = useView();
  const fields = useRef<HTMLFormElement>(null);
  // The fields follow the address. A new form would lose the focus.
  useLayoutEffect(() => fields.current?.reset(), [scope.selector, scope.namespaces]);
  const show = (permission = scope.permission) => {
    const typed = [...new FormData(fields.current ?? undefined)].map(([key, value]) => [key, String(value).trim()]);
    go({ path, params: { ...Object.fromEntries(typed), permission } });
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    show();
  };
  return (
    <form ref={fields} className="form" onSubmit={submit} aria-label="Scope of the review">
      <Field label="Namespace labels" name="selector" defaultValue={scope.selector} placeholder="such as env=prod" />
      <Field
        label="Namespaces"
        name="namespaces"
        defaultValue={scope.namespaces}
        placeholder="such as shop, payments"
      />
      <Select
        label="Permission"
        choices={[{ id: '', name: 'Any sensitive permission' }, ...permissions]}
        value={scope.permission}
        onChange={show}
      />
      <Button type="submit" primary>
        Show
      </Button>
    </form>
  );
}

function MembersFile({ members }: { members: string | undefined }) {
  return (
    <>
      <small>
        {escapeControls(
          members ??
            'To see who is in each group, open a CSV with the columns user and group, or an aws-auth ConfigMap.',
        )}
      </small>
      <FileButton icon={Users} onFiles={([file]) => setOwnFile('members', file)}>
        Open members file
      </FileButton>
      {members && <Button icon={X} label="Remove the members file" quiet onClick={() => setOwnFile('members')} />}
    </>
  );
}

export function ReviewPage() {
  const { params, set, href } = useView();
  const { selector, namespaces, permission, changed, cell } = params;
  const scope = { selector, namespaces, permission };
  const query = useAnswer('review', { ...scope, changed });
  const files = useReviewFiles(scope);
  const chosen = parseRefKey(cell?.replace(/^[^/]*\//, '') ?? '');
  const choices = useAnswer('reviewChoices').data;
  return (
    <Page
      title="People"
      intro={!query.error && escapeControls(query.data?.summary ?? '')}
      actions={
        <a
          className="button"
          href={href({ path: '/offboard', params: { user: chosen.kind === 'User' ? chosen.name : undefined } })}
        >
          Offboard a person
        </a>
      }
    >
      <div className="panel review-scope">
        <ScopeForm scope={scope} permissions={choices?.permissions ?? []} />
      </div>
      <Answered query={query}>
        {({ caption, shown, isMatrix, legend, changed: amount }) => (
          <div className={isMatrix ? 'review' : 'review peers'}>
            <DataTable
              isHeadline
              caption={caption}
              table={shown}
              legend={isMatrix ? legend : []}
              empty={changed ? 'No changes found' : 'No one found'}
              selected={cell}
              onSelect={(id) => set({ cell: id === cell ? undefined : id })}
              side={cell && <Grants scope={scope} cell={cell} />}
              exports={files}
              above={
                <div className="row">
                  <small className="grow">
                    People with the same access{caption.isFirst && ' so far'} share a row. Select a coloured label to
                    see the bindings behind it.
                  </small>
                  {amount !== undefined && (
                    <Toggle
                      label={`Only those whose access changed (${formatNumber(amount)})`}
                      checked={Boolean(changed)}
                      onChange={(on) => set({ changed: on ? '1' : undefined, page: undefined })}
                    />
                  )}
                </div>
              }
            />
          </div>
        )}
      </Answered>
      <div className="row">
        <MembersFile members={choices?.members} />
      </div>
    </Page>
  );
}
