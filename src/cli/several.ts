import { HIDDEN_PROBLEM, hiddenClusterName, type Member } from '../model/clusters';
import { InputError } from '../model/errors';
import { takingTurns } from '../model/turns';
import type { NamedCluster } from '../terminal/clusterOptions';
import { givesFiles, type SourceOptions } from '../terminal/options';
import { aboutCluster } from '../terminal/print';

/** A live cluster is mostly waited for. Files keep the one thread busy, and take its memory. */
const AT_ONCE = { live: 16, files: 1 };

/** Does something with each cluster. One that fails or is slow holds up no other. */
export async function withEach<P>(
  clusters: NamedCluster[],
  use: (options: SourceOptions) => Promise<P>,
): Promise<(Member & { part?: P })[]> {
  const [live, files] = [takingTurns(AT_ONCE.live), takingTurns(AT_ONCE.files)];
  const results = await Promise.all(
    clusters.map(async ({ id, name: real, options }, index) => {
      const name = options.hideNames ? hiddenClusterName(index) : real;
      const inTurn = givesFiles(options) || options.demo ? files : live;
      try {
        return { id, name, part: await inTurn(() => aboutCluster.run(name, use, { ...options, clusterName: name })) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { id, name, problem: options.hideNames ? HIDDEN_PROBLEM : error.message, cause: error.message };
      }
    }),
  );
  if (results.every(({ cause }) => cause)) {
    const causes = new Set(results.map(({ cause }) => cause));
    throw new InputError(
      causes.size > 1 ? results.map(({ name, cause }) => `${name}: ${cause}`).join('\n') : [...causes].join(),
    );
  }
  return results.map(({ cause: _, ...member }) => member);
}
