// The mouse on a timeline: scrub, pan and zoom, and whatever a page does with its lanes.

const DRAG_PX = 3;

export const segmentAt = ({ lane, time }) => lane?.segments.findLast(({ begin_s, end_s }) => begin_s <= time && time < end_s);

// `pressLane(place)` may return {move(place), end(kept)} to take the drag over.
export function followPointer(timeline, player, pressLane) {
  const { canvas, frames } = timeline;
  const scrub = { move: ({ time }) => player.show(frames.at(time)) };
  const pan = { move: ({ x }) => timeline.view((x / timeline.width) * frames.duration - timeline.span / 2) };

  canvas.addEventListener("pointerdown", (press) => {
    if (press.button) return;
    const place = timeline.place(press);
    (place.inOverview ? pan : scrub).move(place);
    const drag = place.inOverview ? pan : (place.lane && pressLane(place)) || scrub;
    let moved = false;
    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = (event) => {
      moved ||= Math.abs(event.clientX - press.clientX) >= DRAG_PX;
      if (moved) drag.move(timeline.place(event));
    };
    canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      drag.end?.(moved && type === "pointerup");
    };
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (sideways) timeline.view(timeline.begin + ((event.deltaX || event.deltaY) / timeline.width) * timeline.span);
      else timeline.zoom(2 ** (-event.deltaY / 300), timeline.place(event).time);
    },
    { passive: false },
  );
}
