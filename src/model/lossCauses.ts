import { groupBy, sortBy, unique } from './collections';
import { countInstallers, describeInstallers } from './installers';
import type { Notice } from './snapshot';
import { count, listed } from './text';

/** Notices that lose input for one reason, which is therefore told once. */
export interface LossCause<N extends Notice = Notice> {
  /** A clause: "3 operators install objects that are not in these files". */
  reason: string;
  /** "3 operators", where they are the cause. */
  installers?: string;
  notices: N[];
}

function reasonOf(losses: Notice[]): string {
  const files = listed(unique(losses.flatMap(({ file }) => file ?? [])), 2);
  const some = (one: string, many: string) => count(losses.length, one, many);
  switch (losses[0]?.type) {
    case 'conflict':
      return 'the files are of two clusters';
    case 'unrendered':
      return `${some('kustomization or chart is', 'kustomizations or charts are')} not rendered`;
    case 'uninterpreted':
      return `the effect of ${some('object', 'objects')}${files && ` in ${files}`} could not be worked out`;
    case 'malformed':
      return `${some('malformed object was', 'malformed objects were')} left out${files && ` of ${files}`}`;
    default:
      return `${files || 'a file'} could not be read in full`;
  }
}

/** What a comparison leaves unchanged is a cause of its own, since it stops no gate. */
export function causesOf<N extends Notice>(losses: N[]): LossCause<N>[] {
  const changedFirst = sortBy(losses, ({ isOnBothSides }) => (isOnBothSides ? 1 : 0));
  const groups = groupBy(changedFirst, ({ type, installer, isOnBothSides }) =>
    [installer ?? (type === 'unreadable' ? 'damaged' : type), isOnBothSides].join(),
  );
  return [...groups.values()].map((notices) => {
    const { installer, isOnBothSides } = notices[0] as N;
    if (!installer) return { reason: reasonOf(notices), notices };
    const isRest = isOnBothSides && losses.some((each) => each.installer === installer && !each.isOnBothSides);
    const counted = [installer, notices.length, isRest ? 'other' : undefined] as const;
    return { reason: describeInstallers(...counted), installers: countInstallers(...counted), notices };
  });
}
