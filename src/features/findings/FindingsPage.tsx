import { ChevronRight, X } from 'lucide-react';
import { Answered } from '../../components/Answered';
import { DataTable, TableExport, TableFilter, TableRows } from '../../components/DataTable';
import { FixPanel } from '../../components/FixPanel';
import { PolicyButton, useAccepting } from '../../components/policy';
import { SidePanel } from '../../components/SidePanel';
import { escapeControls, formatNumber } from '../../model/text';
import type { Cell } from '../../model/view';
import { FIX_PREFIX } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { CellView, Empty } from '../../ui/content';
import { Button, Toggle } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

/** The findings that are chosen for fixing, which the address holds. */
function useChosen() {
  const { params, set } = useView();
  const chosen = params.fix?.split('\n') ?? [];
  const choose = (ids: string[], replace = false) => set({ fix: ids.join('\n'), option: undefined }, replace);
  return { chosen, choose };
}

function Group({ group, all, fix }: { group: string; all: string | undefined; fix: string }) {
  const [accept, dialog] = useAccepting();
  const { chosen, choose } = useChosen();
  const ticking = {
    column: 1,
    isOffered: (cells: Cell[]) => cells.some(({ select }) => select?.startsWith(FIX_PREFIX)),
    isTicked: (id: string) => chosen.includes(id),
    onTick: (id: string, ticked: boolean) =>
      choose(ticked ? [...chosen, id] : chosen.filter((each) => each !== id), true),
  };
  const onSelect = (id: string) => (id.startsWith(FIX_PREFIX) ? choose([id.slice(FIX_PREFIX.length)]) : accept(id));
  return (
    <Answered query={useAnswer('findingGroup', { group, all })}>
      {({ caption, table }) => (
        <div className="stack">
          <div className="row">
            <p className="grow">{fix}</p>
            <TableFilter table={table} />
            <TableExport table={table} caption={caption} />
          </div>
          <TableRows table={table} onSelect={onSelect} ticking={ticking} />
          {dialog}
        </div>
      )}
    </Answered>
  );
}

function BestFixes() {
  const { choose } = useChosen();
  const { best = [] } = useAnswer('bestFixes').data ?? {};
  const together = best.length > 1 && (
    <Button onClick={() => choose(best.map(({ id }) => id))}>Fix these {best.length} together…</Button>
  );
  return (
    best.length > 0 && (
      <Panel title="Fix these first" actions={together}>
        <ol className="best">
          {best.map(({ id, title, effect }) => (
            <li key={id}>
              <CellView
                cell={{ text: title, sub: `That leaves ${effect}.`, select: id }}
                onSelect={() => choose([id])}
              />
            </li>
          ))}
        </ol>
      </Panel>
    )
  );
}

function ChosenFix() {
  const { chosen, choose } = useChosen();
  return (
    <SidePanel label="Fix">
      <div className="row">
        <h2 className="grow">{chosen.length > 1 ? `Fix ${formatNumber(chosen.length)} findings` : 'Fix'}</h2>
        <Button icon={X} label="Close the fix" quiet onClick={() => choose([])} />
      </div>
      <FixPanel aim={{ findings: chosen.join('\n') }} />
    </SidePanel>
  );
}

export function FindingsPage() {
  const { params, set, go, path } = useView();
  const { all } = params;
  return (
    <Page
      title="Findings"
      intro="Dangerous grants, breaches of your policy, and mistakes that reviewers miss. Against a baseline, new ones come first."
      actions={<PolicyButton />}
    >
      <Answered query={useAnswer('findings', { all })}>
        {({ caption, groups, severities, suppressed, accepted, table }) => {
          const news = groups.reduce((sum, { newOnes }) => sum + newOnes, 0);
          const opened = params.group ?? groups[0]?.id;
          const actions = (
            <>
              {suppressed.length > 0 && (
                <Toggle
                  label="Show suppressed"
                  checked={Boolean(all)}
                  onChange={(on) => set({ all: on ? '1' : undefined })}
                />
              )}
              <TableExport id="all" table={table} caption={caption} title="All findings" isMain />
            </>
          );
          return (
            <div className={params.fix ? 'split fixing' : undefined}>
              <div className="stack">
                <BestFixes />
                <Panel caption={caption} actions={actions} className="findings" isHeadline>
                  {groups.length > 0 && (
                    <div className="row">
                      {severities.map((cell) => (
                        <CellView key={cell.text} cell={cell} />
                      ))}
                      {news > 0 && <CellView cell={{ text: `${formatNumber(news)} new`, tone: 'info' }} />}
                    </div>
                  )}
                  {!groups.length && <Empty title="None of the checks that ran found anything" />}
                  <div>
                    {groups.map(({ id, title, check, severity, amount, newOnes, consequence, fix }) => (
                      <details key={id} className="group" open={id === opened}>
                        {/* biome-ignore lint/a11y/noStaticElementInteractions: summary is interactive; the address decides which group is open */}
                        <summary
                          onClick={(event) => {
                            event.preventDefault();
                            go({
                              path,
                              params: {
                                all,
                                fix: params.fix,
                                option: params.option,
                                group: id === opened ? 'none' : id,
                              },
                            });
                          }}
                        >
                          <ChevronRight size={16} aria-hidden />
                          <CellView cell={severity} />
                          <span className="grow">
                            <strong>{escapeControls(title)}</strong>
                            <small>{escapeControls(consequence)}</small>
                          </span>
                          {newOnes > 0 && <CellView cell={{ text: `${formatNumber(newOnes)} new`, tone: 'info' }} />}
                          <small className="mono">{check}</small>
                          <strong>{formatNumber(amount)}</strong>
                        </summary>
                        {id === opened && <Group group={id} all={all} fix={fix} />}
                      </details>
                    ))}
                  </div>
                </Panel>
                {accepted.size > 0 && (
                  <DataTable id="accepted" title="Accepted risks" caption={caption} table={accepted} />
                )}
                {!all && suppressed.length > 0 && (
                  <Panel title="Suppressed, and why">
                    <ul className="lines">
                      {suppressed.map(({ id, reason, amount }) => (
                        <li key={id}>
                          <CellView cell={{ text: formatNumber(amount), tone: 'muted' }} />
                          {reason}
                        </li>
                      ))}
                    </ul>
                  </Panel>
                )}
              </div>
              {params.fix && <ChosenFix />}
            </div>
          );
        }}
      </Answered>
    </Page>
  );
}
