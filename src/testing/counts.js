import { QUESTIONS } from '../features/questions';
import { verdictLink } from '../model/view';

const TABLES = { '/namespaces': 'namespaces', '/holders': 'holders', '/plan': 'plan' };

const numberIn = (text) => Number(text.match(/\d[\d,]*/)?.[0].replaceAll(',', '') ?? 0);

/** The counts of the Overview, Namespaces and the plan that differ from the rows that they open. */
export function miscounts(context) {
  const rowsAt = ({ path, params }) => QUESTIONS[TABLES[path]](context, params).table.size;
  const { caption, lacking, regions } = QUESTIONS.overview(context);
  const { statuses, table, due } = QUESTIONS.namespaces(context);
  const plan = QUESTIONS.plan(context);
  const standings = plan.table.size ? plan.headline.split(': ')[1].split(', ') : [];
  const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
  return [
    ['the headline', lacking.amount && numberIn(caption.title), plan.table.size],
    ['the button of the Overview', lacking.amount, rowsAt(lacking.link)],
    ['the button of Namespaces', due, plan.table.size],
    ['the list of changes', rowsAt({ path: '/namespaces', params: { lacking: '1' } }), plan.table.size],
    ['the parts of the plan', sum(standings.map(numberIn)), plan.table.size],
    ['all statuses', sum(statuses.map(({ amount }) => amount)), table.size],
    ...statuses.map(({ id, amount }) => [id, amount, rowsAt({ path: '/namespaces', params: { status: id } })]),
    ...regions.map(({ id, tiles, link }) => [id, tiles.length, rowsAt(link)]),
    ...QUESTIONS.risks(context).figures.map(({ id, value, link }) => [id, numberIn(value), rowsAt(link)]),
  ].filter(([, said, opened]) => said !== opened);
}

/** The workloads whose link opens another verdict than `workloads` gives for their next pod. */
export function misleadingLinks(context) {
  return QUESTIONS.workloads(context)
    .json()
    .workloads.flatMap(({ kind, name, namespace, nextPod: { admitted } }) => {
      const { params } = verdictLink({ kind, name, namespace });
      const { headline } = QUESTIONS.levelPreview(context, { name: namespace, ...params }).verdict;
      const isRight = admitted === false ? /will be refused$/.test(headline) : admitted || !/admitted$/.test(headline);
      return isRight ? [] : headline;
    });
}
