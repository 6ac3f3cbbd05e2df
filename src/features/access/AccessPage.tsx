import { Answered } from '../../components/Answered';
import { GraphPanel } from '../../components/GraphPanel';
import { QuestionLine } from '../../components/QuestionLine';
import { Term } from '../../components/Term';
import { formatQuestion, questionIn } from '../../model/questionLine';
import { escapeControls } from '../../model/text';
import type { Params } from '../../model/view';
import { useAnswer } from '../../state/answers';
import { useView } from '../../state/view';
import { Sections } from '../../ui/content';
import { Banner } from '../../ui/controls';
import { Page, Panel } from '../../ui/page';

function OneUser({ question }: { question: Params }) {
  return (
    <Answered query={useAnswer('canI', question)}>
      {({ caption, sections }) => (
        <Panel caption={caption} isHeadline verdict={sections[0]?.verdict}>
          <Sections sections={sections.map(({ items }) => ({ title: 'Why', items }))} />
        </Panel>
      )}
    </Answered>
  );
}

function Examples() {
  const { params, href, path } = useView();
  const examples = useAnswer('completions').data?.examples ?? [];
  return (
    <nav className="examples" aria-label="Example questions">
      <span>Try</span>
      {examples.map((example) => (
        <a key={formatQuestion(example)} href={href({ path, params: { ...example, form: params.form } })}>
          {escapeControls(formatQuestion(example))}
        </a>
      ))}
    </nav>
  );
}

export function AccessPage() {
  const { params, go, path } = useView();
  const asked = questionIn(params);
  const { as, groups, ...request } = asked;
  const caller = as ?? groups;
  const isAboutOneUser = caller && request.preset !== 'anonymous';
  return (
    <Page
      title="Who can"
      intro={
        isAboutOneUser ? (
          'The reasons come first, then everyone who has this permission.'
        ) : (
          <>
            Everyone who has a permission, and the <Term of="binding" /> that gives it to them.
          </>
        )
      }
    >
      <div className="question">
        <QuestionLine asked={asked} onAsk={(question) => go({ path, params: { ...question, form: params.form } })} />
        <Examples />
      </div>
      {isAboutOneUser ? (
        <OneUser question={{ ...asked, shortAccounts: '1' }} />
      ) : (
        caller && (
          <Banner tone="warn" text="The user or group in this question is not used: anonymous requests have neither." />
        )
      )}
      <Answered query={useAnswer('whoCan', request)}>
        {(answer) => <GraphPanel answer={answer} isHeadline={!isAboutOneUser} empty="No one found" />}
      </Answered>
    </Page>
  );
}
