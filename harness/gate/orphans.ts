import type { GoldenKey } from '../golden/golden-path.js';
import { isGoldenText, NewerGoldenError } from '../golden/parse-golden.js';
import type { Session } from '../session/session.js';
import { isInShard } from '../session/shard.js';
import { matcherFor } from '../suite/select-cases.js';

const folded = (name: string): string => name.normalize('NFC').toLowerCase();

/** Tells the goldens that belong to a case, or that may belong to one in a file that failed to load. */
function ownershipIn({ selection, allVariants, goldens }: Session): (key: GoldenKey) => boolean {
  const cases = [...selection.cases.filter(({ expect }) => expect.error === undefined), ...selection.skipped];
  const ids = new Map(cases.map(({ id }) => [folded(id), id]));
  const variants = new Map(allVariants.map(({ name }) => [folded(name), name]));
  const unread = selection.failures.map(({ id }) => `${folded(id)}/`);
  return (key) => {
    if (unread.some((prefix) => `${folded(key.id)}/`.startsWith(prefix))) return true;
    const id = ids.get(folded(key.id));
    const variant = variants.get(folded(key.variant));
    if (id === undefined || variant === undefined) return false;
    return (id === key.id && variant === key.variant) || goldens.isSameFile(key, { id, variant });
  };
}

/** The goldens that no case owns, among those that the patterns and the shard cover. Others' files are left out. */
export function findOrphans(session: Session): GoldenKey[] {
  const { patterns = [], shard } = session.options;
  const matches = patterns.length > 0 ? matcherFor(patterns) : (): boolean => true;
  const isOwned = ownershipIn(session);
  return session.goldens
    .list()
    .filter((key) => isInShard(key.id, shard) && matches(key.id) && !isOwned(key))
    .filter((key) => isGoldenText(session.goldens.readText(key) ?? ''));
}

/** Deletes an orphan, unless a newer planlock wrote it or it lies behind a link. */
export function pruneOrphan({ goldens }: Session, key: GoldenKey): boolean {
  try {
    goldens.read(key);
  } catch (error) {
    if (error instanceof NewerGoldenError) return false;
  }
  return goldens.remove(key);
}
