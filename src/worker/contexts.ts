import type { QueryContext } from '../answers/context';
import type { ViewOptions } from '../model/assumptions';
import type { Workspace } from '../model/snapshot';
import { createContext } from '../workspace/createContext';
import { usualExcerptOf } from '../workspace/excerpt';
import { revealOptions } from '../workspace/hideOptions';
import { currentTime } from './liveSession';
import type { Question } from './protocol';

const isSet = ([, value]: [string, unknown]) => (Array.isArray(value) ? value.length : value);

/** Makes what questions are asked of, and keeps it for as long as the workspace and the options stay. */
export class Contexts {
  hidingKey?: string;
  /** How long it took to make the present context. */
  tookMs = 0;
  private last?: { key: unknown[]; context: QueryContext };
  /** The same without the last steps of the what-if. */
  private earlier?: { of: QueryContext; steps: number; context: QueryContext };

  /** `revision` is another object whenever anything but the cluster itself has changed. */
  constructor(
    private readonly workspace: () => Workspace,
    private readonly revision: () => unknown,
  ) {}

  under(options: ViewOptions): QueryContext {
    const workspace = this.workspace();
    const key = [workspace.current, this.revision(), JSON.stringify(Object.entries(options).filter(isSet).sort())];
    if (!this.last || this.last.key.some((part, index) => part !== key[index])) {
      const startedAt = performance.now();
      this.last = {
        key,
        context: createContext(workspace, options, this.hidingKey, currentTime(), this.last?.context),
      };
      this.tookMs = performance.now() - startedAt;
    }
    return this.last.context;
  }

  /** A fix that is being tried is shown as it was before that, or it would be a fix of its own result. */
  for(question: Question): QueryContext {
    const [whole, workspace] = [this.under(question.options), this.workspace()];
    if (question.isFirst) return usualExcerptOf(whole) ?? whole;
    const { whatIf = [] } = workspace;
    const steps = question.name === 'fix' ? whatIf.findIndex(({ aim }) => aim === this.aimOf(question)) : -1;
    if (steps < 0) return whole;
    if (this.earlier?.of !== whole || this.earlier.steps !== steps) {
      const context = createContext(
        { ...workspace, whatIf: whatIf.slice(0, steps) },
        question.options,
        this.hidingKey,
        currentTime(),
      );
      this.earlier = { of: whole, steps, context };
    }
    return this.earlier.context;
  }

  /** The cluster of `for`, under its real names. */
  realFor(question: Question): QueryContext {
    const [{ hiding, whatIf }, workspace] = [this.for(question), this.workspace()];
    const options = hiding ? revealOptions(question.options, hiding) : question.options;
    return createContext(
      { ...workspace, whatIf: workspace.whatIf?.slice(0, whatIf?.steps.length ?? 0) },
      { ...options, hideNames: false },
    );
  }

  /** What a fix is for, in real names, whichever of its options is chosen. */
  aimOf({ params: { option: _, ...aim }, options }: Question): string {
    const text = JSON.stringify(
      Object.entries(aim)
        .filter(([, value]) => value)
        .sort(),
    );
    return this.under(options).hiding?.standIns.reveal(text) ?? text;
  }
}
