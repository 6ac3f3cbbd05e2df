import { LoaderCircle, X } from 'lucide-react';
import { Answered } from '../../components/Answered';
import { TableExport, TableFilter, TableRows } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { PolicyButton, useAccepting } from '../../components/policy';
import { SidePanel } from '../../components/SidePanel';
import { present } from '../../model/collections';
import { count, escapeControls, formatNumber } from '../../model/text';
import { type Cell, FIX_PREFIX, type Params } from '../../model/view';
import { isWhole, useAnswer, useMeanwhile } from '../../state/answers';
import { useView } from '../../state/view';
import { useIsLate } from '../../state/waiting';
import { CellView } from '../../ui/content';
import { Button, Loading, Select, Toggle } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';
import type { Reply } from '../../worker/protocol';

/** The findings that are chosen for fixing, which the address holds. */
function useChosen() {
  const { params, set } = useView();
  const chosen = params.fix?.split('\n') ?? [];
  const choose = (ids: string[], replace = false) => set({ fix: ids.join('\n'), option: undefined }, replace);
  return { chosen, choose };
}

/** The kind of finding that the list is limited to. Older addresses say "none". */
const groupIn = ({ group }: Params) => (group === 'none' ? undefined : group);

function List({
  answer: {
    caption: { isFirst },
    groups,
    amount,
    news,
  },
}: {
  answer: Reply<'findings'>;
}) {
  const { params, set } = useView();
  const { chosen, choose } = useChosen();
  const group = groupIn(params);
  const kind = groups.find(({ id }) => id === group);
  const kinds = [
    { id: '', name: `${isFirst ? 'Findings so far' : 'All findings'} (${formatNumber(amount)})` },
    ...groups.map((each) => ({ id: each.id, name: `${each.title} (${formatNumber(each.amount)})` })),
    ...(group && !kind ? [{ id: group, name: `${group} (0)` }] : []),
  ];
  const ticking = {
    column: 1,
    isOffered: (cells: Cell[]) => cells.some(({ select }) => select?.startsWith(FIX_PREFIX)),
    isTicked: (id: string) => chosen.includes(id),
    onTick: (id: string, ticked: boolean) =>
      choose(ticked ? [...chosen, id] : chosen.filter((each) => each !== id), true),
  };
  return (
    <Answered query={useAnswer('findingGroup', { group, all: params.all, new: news ? params.new : undefined })}>
      {({ caption, table }) => (
        <>
          {(amount > 0 || group) && (
            <div className="row findings-tools">
              <Select
                label="Show"
                choices={kinds}
                value={group}
                onChange={(id) => set({ group: id, page: undefined })}
              />
              {news > 0 && (
                <Toggle
                  label="Only new ones"
                  checked={Boolean(params.new)}
                  onChange={(on) => set({ new: on ? '1' : undefined, page: undefined })}
                />
              )}
              <TableFilter table={table} />
            </div>
          )}
          {kind && <p>{escapeControls(`${kind.consequence} ${kind.fix}`)}</p>}
          <TableExport table={table} caption={caption} title="Findings" isMain />
          <div className="findings-list">
            <TableRows
              table={table}
              empty={amount ? 'No findings of this kind' : 'None of the checks that ran found anything'}
              selected={params.fix && FIX_PREFIX + params.fix}
              onSelect={(id) => choose([id.startsWith(FIX_PREFIX) ? id.slice(FIX_PREFIX.length) : id])}
              ticking={chosen.length ? ticking : undefined}
            />
          </div>
        </>
      )}
    </Answered>
  );
}

/** The findings that need no attention, as one line that unfolds. */
function SetAside({ answer: { caption, accepted, suppressed } }: { answer: Reply<'findings'> }) {
  const { params, set } = useView();
  const routine = suppressed.reduce((sum, { amount }) => sum + amount, 0);
  const parts = [
    accepted.size && count(accepted.size, 'accepted risk'),
    routine && `${count(routine, 'routine finding')} ${params.all ? 'included above' : 'suppressed'}`,
  ].filter(present);
  if (!parts.length || caption.isFirst) return null;
  return (
    <details className="set-aside">
      <summary>{parts.join(' · ')}</summary>
      <div className="stack">
        {accepted.size > 0 && (
          <>
            <h3>Accepted risks</h3>
            <TableExport id="accepted" title="Accepted risks" caption={caption} table={accepted} />
            <TableRows id="accepted" table={accepted} />
          </>
        )}
        {routine > 0 && (
          <>
            <h3>Why findings are suppressed</h3>
            <ul className="lines">
              {suppressed.map(({ id, reason, amount }) => (
                <li key={id}>
                  <CellView cell={{ text: formatNumber(amount), tone: 'muted' }} />
                  {reason}
                </li>
              ))}
            </ul>
            <Toggle
              label="Show suppressed findings in the list"
              checked={Boolean(params.all)}
              onChange={(on) => set({ all: on ? '1' : undefined })}
            />
          </>
        )}
      </div>
    </details>
  );
}

type Fixes = Reply<'bestFixes'>['best'];

function BestFixes({ best, toTry = [] }: { best: Fixes; toTry?: Fixes }) {
  const { choose } = useChosen();
  const together = best.length > 1 && (
    <Button quiet onClick={() => choose(best.map(({ id }) => id))}>
      Review {best.length > 2 ? `all ${best.length}` : 'both'} together
    </Button>
  );
  const shown = toTry.length ? toTry : best;
  return (
    <Panel
      title={toTry.length ? 'Being tried on a copy of this cluster' : 'Fix these first'}
      actions={toTry.length ? <LoaderCircle className="spin" size={18} aria-hidden /> : together}
      className="first-fixes"
    >
      {!shown.length && <Loading />}
      <ol className="best">
        {shown.map(({ id, title, effect }) => (
          <li key={id}>
            <CellView cell={{ text: title, sub: effect, select: id }} onSelect={() => choose([id])} />
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function ChosenFix() {
  const { params } = useView();
  const { chosen, choose } = useChosen();
  const [accept, dialog] = useAccepting();
  const aim = { findings: params.fix };
  const query = useAnswer('fix', { ...aim, option: params.option });
  const finding = useIsLate(query) ? undefined : query.data?.finding;
  const several = chosen.length > 1 && `Fix ${formatNumber(chosen.length)} findings`;
  return (
    <div className="fixing">
      <SidePanel label="Fix" selected={params.fix}>
        <div className="fixing-head">
          <h2 className="grow">{escapeControls(several || (finding?.sentence ?? 'Fix'))}</h2>
          <Button icon={X} label="Close the fix" quiet onClick={() => choose([])} />
        </div>
        {finding && (
          <div>
            <CellView cell={finding.about} />
          </div>
        )}
        <FixPanel aim={aim}>{finding && <Button onClick={() => accept(finding.id)}>Accept risk…</Button>}</FixPanel>
      </SidePanel>
      {dialog}
    </div>
  );
}

export function FindingsPage() {
  const { params } = useView();
  const { chosen, choose } = useChosen();
  const group = groupIn(params);
  const query = useAnswer('findings', { all: params.all });
  const fixes = useAnswer('bestFixes', {}, isWhole(query));
  const { best = [] } = fixes.data ?? {};
  const toTry = useMeanwhile(fixes, 'fixesToTry')?.best;
  // A link to one kind of finding must open on those.
  const first = group ? undefined : best[0];
  const { news = 0 } = query.data ?? {};
  const actions = (
    <>
      <PolicyButton />
      {first && !chosen.length && (
        <Button primary onClick={() => choose([first.id])}>
          Review the first fix
        </Button>
      )}
    </>
  );
  return (
    <Page title="Findings" intro={news > 0 && `${count(news, 'finding is', 'findings are')} new.`} actions={actions}>
      <Answered query={query}>
        {(answer) => (
          <>
            {(first || (!group && answer.amount > 0 && fixes.isPending)) && <BestFixes best={best} toTry={toTry} />}
            <Panel caption={answer.caption} className="findings" isHeadline>
              <List answer={answer} />
              <SetAside answer={answer} />
            </Panel>
            {params.fix && <ChosenFix />}
          </>
        )}
      </Answered>
    </Page>
  );
}
