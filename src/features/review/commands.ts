import { InputError } from '../../model/errors';
import type { Params } from '../../model/view';
import type { Call, Commands } from '../../terminal/command';
import { once, outputOption } from '../../terminal/options';
import { print, printAnswer, printCaveats } from '../../terminal/print';
import { review } from './review';

export interface ReviewOptions {
  selector?: string;
  namespace?: string;
  permission?: string;
}

export function reviewParams({ selector, namespace, permission }: ReviewOptions): Params {
  // An unset variable in a script must not widen the review.
  if (selector === '' || namespace === '') throw new InputError('-l and -n take a value that is not empty.');
  return { selector, namespaces: namespace, permission };
}

async function runReview({ options, load }: Call<ReviewOptions>): Promise<void> {
  const [{ output }, params] = [options, reviewParams(options)];
  const answer = review(await load(), params);
  if (output !== 'html' && output !== 'csv') return printAnswer(answer, output);
  printCaveats(answer.caption);
  print(answer[output]());
}

export function addReviewCommands({ command, action }: Commands): void {
  command(
    'review',
    'list the people who have sensitive access, and where',
    'review -l env=prod --members people.csv -o html',
  )
    .option('-l, --selector <selector>', 'only namespaces with these labels', once)
    .option('-n, --namespace <a,b>', 'only these namespaces; repeatable', (value, earlier?: string) =>
      earlier ? `${earlier},${value}` : value,
    )
    .option('--permission <id>', 'only this permission, such as admin, secrets or exec', once)
    .addOption(outputOption('html'))
    .action(action(runReview));
}
