import { Answered } from '../../components/Answered';
import type { Params } from '../../model/view';
import { useAnswer, useMeanwhile } from '../../state/answers';
import { useView } from '../../state/view';
import { CellView } from '../../ui/content';
import { Loading } from '../../ui/controls';
import type { Reply } from '../../worker/protocol';

type Cut = Reply<'cuts'>['first'][number];

function Change({ cut: { key, change, effect, fix, preview }, isTried }: { cut: Cut; isTried: boolean }) {
  const { href } = useView();
  // A finding's id names its objects. Its fix often takes less away than the whole binding.
  const suggested = useAnswer('bestFixes', {}, isTried).data?.best.find(({ id }) => id.split(' ').includes(key));
  return (
    <li>
      <strong>
        <CellView cell={change} />
      </strong>
      <p>
        <CellView cell={effect} />
      </p>
      {fix && preview && (
        <p className="row">
          <a href={href(fix)}>Review the fix</a>
          <a href={href(preview)}>Preview it here</a>
          {suggested && (
            <a href={href({ path: '/findings', params: { fix: suggested.id } })}>See the fix in Findings</a>
          )}
        </p>
      )}
    </li>
  );
}

const Changes = ({ cuts, isTried }: { cuts: Cut[]; isTried: boolean }) => (
  <ol className="steps fix-first">
    {cuts.map((cut) => (
      <Change key={cut.key} cut={cut} isTried={isTried} />
    ))}
  </ol>
);

/** The few changes that cut off the most subjects from a goal. */
export function FixFirst({ aim, isDue }: { aim: Params; isDue: boolean }) {
  const { href } = useView();
  const query = useAnswer('cuts', aim, isDue);
  const toTry = useMeanwhile(query, 'cutsToTry', aim)?.first;
  if (toTry?.length)
    return (
      <>
        <h3>Being tried on a copy of this cluster</h3>
        <Changes cuts={toTry} isTried={false} />
        <Loading text="Checking who would still have another path…" />
      </>
    );
  return (
    <>
      <h3>What to fix first</h3>
      <Answered query={query}>
        {({ first }) => (
          <>
            {first.length > 0 && <Changes cuts={first} isTried />}
            <small>
              {first.length
                ? 'Each count is for that change alone. Review a fix to see which workloads lose permissions.'
                : 'No single binding was found whose removal closes an escalation path. Built-in bindings were not tried.'}{' '}
              <a className="mention" href={href({ path: '/findings' })}>
                See Findings
              </a>{' '}
              for fixes that take away a single permission.
            </small>
          </>
        )}
      </Answered>
    </>
  );
}
