// Editing by mouse: select a segment, drag one of its edges, or draw a new one.

import { clamp } from "./frames.js";
import { followPointer, segmentAt } from "./pointer.js";

const GRIP_PX = 6;

export function followDrags(editor) {
  const { timeline, player, frames, layer } = editor;

  function edgeAt({ lane, x }) {
    if (!lane || lane.ghosts) return null;
    // Where two segments touch, the edge belongs to the one under the pointer.
    const edges = lane.segments.flatMap((segment) => [
      { segment, isBegin: true, away: Math.abs(timeline.x(segment.begin_s) + 0.5 - x) },
      { segment, isBegin: false, away: Math.abs(timeline.x(segment.end_s) - 0.5 - x) },
    ]);
    return edges.filter(({ away }) => away <= GRIP_PX).sort((a, b) => a.away - b.away)[0];
  }

  // `reach(boundary)` gives the first and last frames, and the one to show.
  const drag = (reach, commit) => ({
    move({ time }) {
      const [first, last, shown] = reach(frames.nearest(time));
      editor.dragged = frames.holding(first, last);
      player.show(shown);
    },
    end(kept) {
      if (kept) commit(editor.dragged);
      editor.dragged = null;
      editor.render();
    },
  });

  followPointer(timeline, player, (place) => {
    const edge = edgeAt(place);
    const segment = edge?.segment ?? segmentAt(place);
    editor.select(segment);
    if (edge) {
      const [first, last] = frames.held(segment);
      const reach = (boundary) => {
        const frame = edge.isBegin ? Math.min(boundary, last) : Math.max(boundary - 1, first);
        return edge.isBegin ? [frame, last, frame] : [first, frame, frame];
      };
      return drag(reach, (times) => layer.replace([segment], [{ ...segment, ...times }]));
    }
    if (segment || place.lane.ghosts) return null;
    const anchor = frames.at(place.time);
    const reach = (boundary) => {
      const frame = clamp(boundary > anchor ? boundary - 1 : boundary, 0, frames.count - 1);
      return [Math.min(anchor, frame), Math.max(anchor, frame), frame];
    };
    return drag(reach, (times) => editor.add(times));
  });

  timeline.canvas.addEventListener("mousemove", (event) => {
    timeline.canvas.style.cursor = edgeAt(timeline.place(event)) ? "ew-resize" : "";
  });
}
