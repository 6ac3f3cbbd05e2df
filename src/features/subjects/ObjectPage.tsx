import { clsx } from 'clsx';
import { useLayoutEffect } from 'react';
import { Navigate } from 'react-router';
import { DataTable } from '../../components/DataTable';
import { describeRef, isSubject, parseRefKey, refKey, spellRef } from '../../model/ref';
import { escapeControls } from '../../model/text';
import { type Cell, linkTo, usageLink } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { CellView, Sections } from '../../ui/content';
import { Loading, Segments, Toggle } from '../../ui/controls';
import { Page } from '../../ui/page';
import type { Reply } from '../../worker/protocol';

const LEGEND: Cell[] = [
  { text: '✓', tone: 'muted', sub: 'allowed' },
  { text: '✓ ', tone: 'bad', sub: 'allowed, and sensitive' },
  { text: '(✓)', sub: 'allowed by a wider rule in another row' },
];

const PERMISSIONS = { id: '', name: 'Permissions' };

function NoObject({ headline, text }: { headline: string; text: string }) {
  const { href } = useView();
  return (
    <Page title={headline}>
      <div className="panel">
        <div className="empty">
          <p role="alert">{escapeControls(text)}</p>
          <div className="row">
            <a className="button" href={href({ path: '/subjects' })}>
              Browse accounts and groups
            </a>
            <a className="button" href={href({ path: '/roles' })}>
              Browse roles
            </a>
          </div>
        </div>
      </div>
    </Page>
  );
}

function Actions({ target, isPerson }: Pick<Reply<'object'>, 'target' | 'isPerson'>) {
  const { href } = useView();
  return (
    <>
      {isPerson ? (
        <a className="button" href={href({ path: '/offboard', params: { user: target.name } })}>
          Offboard
        </a>
      ) : (
        <a
          className={clsx('button', isSubject(target) ? 'quiet' : 'primary')}
          href={href({ path: '/changes', params: { without: refKey(target) } })}
        >
          What if it is removed?
        </a>
      )}
      {isSubject(target) && (
        <a className="button primary" href={href({ path: '/paths', params: { from: spellRef(target) } })}>
          What if it is compromised?
        </a>
      )}
    </>
  );
}

function AbovePermissions({ target, risks }: Pick<Reply<'object'>, 'target' | 'risks'>) {
  const { params, set, href } = useView();
  const hasAudit = useAnswer('clusterInfo').data?.audit;
  if (!risks.length && !hasAudit && !isSubject(target)) return null;
  return (
    <div className="row above-rights">
      <ul className="risks grow" aria-label="Sensitive permissions">
        {risks.map(({ where, badges }) => (
          <li key={where}>
            <small>{escapeControls(`Sensitive ${where}`.trim())}:</small>
            {badges.map((badge) => (
              <CellView key={badge.text} cell={badge} />
            ))}
          </li>
        ))}
      </ul>
      {hasAudit && <a href={href(usageLink(target))}>See which permissions were used</a>}
      {isSubject(target) && (
        <Toggle
          label="Include its groups"
          checked={params.groups !== 'off'}
          onChange={(on) => set({ groups: on ? undefined : 'off' })}
        />
      )}
    </div>
  );
}

function Profile({ answer }: { answer: Reply<'object'> }) {
  const { params, set, go, path } = useView();
  const { ref, cell, groups, tab } = params;
  const { caption, target, table, sections, hasSelection, risks, tabs, list, listTitle } = answer;
  const beside = hasSelection ? sections.slice(0, 1) : sections;
  const shown = listTitle
    ? { title: listTitle, table: list, id: 'list' }
    : {
        title: PERMISSIONS.name,
        table,
        isMatrix: true,
        legend: table.size ? LEGEND : [],
        empty: caption.gaps.length ? 'No permissions found' : 'No permissions',
        above: <AbovePermissions target={target} risks={risks} />,
        side: beside.length > 0 && <Sections key={refKey(target)} sections={beside} />,
      };
  return (
    <Page
      title={describeRef(target)}
      intro={!listTitle && table.size > 0 && 'Riskiest permissions first. Select a tick to see where it comes from.'}
      actions={<Actions target={target} isPerson={answer.isPerson} />}
      tabs={
        tabs.length > 0 && (
          <Segments
            label="View"
            choices={[PERMISSIONS, ...tabs]}
            value={listTitle ? tab : PERMISSIONS.id}
            onChange={(id) => go({ path, params: { ref, groups, tab: id } })}
          />
        )
      }
    >
      <div className={clsx({ rights: !listTitle, scoped: !target.kind.endsWith('Role') })}>
        <DataTable
          {...shown}
          isHeadline
          caption={caption}
          selected={hasSelection ? cell : undefined}
          onSelect={(id) => set({ cell: id === cell ? undefined : id })}
          onClose={() => set({ cell: undefined })}
        />
      </div>
    </Page>
  );
}

const KINDS_WITH_PAGES = 'Users, groups, service accounts, roles and bindings each have a page.';

export function ObjectPage() {
  const { params, href } = useView();
  const { ref, cell, groups, tab } = params;
  const target = parseRefKey(ref ?? '');
  const hasPage = isSubject(target) || /^(Cluster)?Role(Binding)?$/.test(target.kind);
  const { data, error } = useAnswer('object', { ref, cell, groups, tab }, hasPage);
  // Every object has this one route, so the shell sees no new page.
  useLayoutEffect(() => void scrollTo(0, 0), [ref, tab]);
  if (!target.name) return <NoObject headline="This link names no object" text={KINDS_WITH_PAGES} />;
  if (linkTo(target).path !== '/object') return <Navigate to={href(linkTo(target)).slice(1)} replace />;
  if (!hasPage) return <NoObject headline={`There is no page for ${target.kind} objects`} text={KINDS_WITH_PAGES} />;
  if (error) {
    const isMissing = error.message.startsWith(describeRef(target));
    return (
      <NoObject
        headline={`${describeRef(target)} ${isMissing ? 'was not found' : 'cannot be shown'}`}
        text={error.message}
      />
    );
  }
  return data ? <Profile answer={data} /> : <Loading />;
}
