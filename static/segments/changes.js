// Lists of segments as sets of values: their differences, and the merge of two people's changes.

export const keyOf = ({ begin_s, end_s, label, note }) => JSON.stringify([begin_s, end_s, label, note]);

export function without(segments, others) {
  const keys = new Set(others.map(keyOf));
  return segments.filter((segment) => !keys.has(keyOf(segment)));
}

export const same = (a, b) => a === b || (!without(a, b).length && !without(b, a).length);

export function ordered(segments) {
  const distinct = new Map(segments.map((segment) => [keyOf(segment), segment]));
  return [...distinct.values()].sort((a, b) => a.begin_s - b.begin_s || a.end_s - b.end_s);
}

// `settled` holds what is not in dispute. Each clash is a stretch that both sides changed, in different ways.
export function merge(base, mine, theirs) {
  const changes = Object.entries({ mine, theirs }).flatMap(([side, segments]) => [
    ...without(base, segments).map((segment) => ({ side, segment, added: false })),
    ...without(segments, base).map((segment) => ({ side, segment, added: true })),
  ]);
  const stretches = [];
  for (const { side, segment, added } of changes.sort((a, b) => a.segment.begin_s - b.segment.begin_s)) {
    if (!(segment.begin_s < stretches.at(-1)?.end_s)) {
      stretches.push({ begin_s: segment.begin_s, end_s: 0, sides: new Set(), removed: [], mine: [], theirs: [] });
    }
    const stretch = stretches.at(-1);
    stretch.end_s = Math.max(stretch.end_s, segment.end_s);
    stretch.sides.add(side);
    stretch[added ? side : "removed"].push(segment);
  }
  const clashes = stretches.filter((stretch) => stretch.sides.size === 2 && !same(stretch.mine, stretch.theirs));
  for (const clash of clashes) {
    // A side's version of the stretch includes what it left alone and the other side took away.
    clash.mine = ordered([...clash.mine, ...without(clash.removed, without(base, mine))]);
    clash.theirs = ordered([...clash.theirs, ...without(clash.removed, without(base, theirs))]);
  }
  const untouched = without(base, changes.map(({ segment }) => segment));
  const agreed = stretches.filter((stretch) => !clashes.includes(stretch));
  return { settled: [...untouched, ...agreed.flatMap((stretch) => [...stretch.mine, ...stretch.theirs])], clashes };
}
