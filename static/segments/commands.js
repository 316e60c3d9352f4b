// What each key and button does. The page names the keys, on the buttons themselves.

import { clamp } from "./frames.js";

const joined = (texts, separator) => [...new Set(texts.filter(Boolean))].join(separator);

export function commandsOf(editor) {
  const { frames, player, layer, timeline, suggestions, say } = editor;
  const speed = document.querySelector("#speed");
  const withSelected = (act) => () => (layer.selected ? act(layer.selected) : say("Select a segment first."));
  const withSuggestion = (act) => () => {
    const { suggestion } = editor;
    if (!suggestion) return say("Go to a suggestion first.");
    act(suggestion);
    suggestions.refresh(layer.segments);
    const next = suggestions.open.find(({ begin_s }) => begin_s >= suggestion.begin_s);
    if (next) editor.visit(next);
    else editor.select(layer.selected);
  };

  function changeSpeed(steps) {
    speed.selectedIndex = clamp(speed.selectedIndex + steps, 0, speed.length - 1);
    player.video.playbackRate = Number(speed.value);
  }
  speed.addEventListener("change", () => changeSpeed(0));

  function walk(segments, current, direction) {
    const fromPlayhead = () =>
      direction > 0 ? segments.find(({ end_s }) => end_s > player.time) : segments.findLast(({ begin_s }) => begin_s <= player.time);
    const next = current ? segments[segments.indexOf(current) + direction] : fromPlayhead();
    if (next) editor.visit(next);
    return next;
  }

  function retrace(step) {
    if (!step()) say("There is no such step, or another editor has since changed that segment.");
    else if (layer.selected) timeline.reveal(layer.selected.begin_s);
  }

  return {
    play: () => player.toggle(),
    back: () => player.show(player.frame - 1),
    forward: () => player.show(player.frame + 1),
    backSecond: () => player.seek(Math.min(frames.nearest(player.time - 1), player.frame - 1)),
    forwardSecond: () => player.seek(Math.max(frames.nearest(player.time + 1), player.frame + 1)),
    start: () => player.show(0),
    end: () => player.show(frames.count - 1),
    slower: () => changeSpeed(-1),
    faster: () => changeSpeed(1),
    zoomIn: () => timeline.zoom(2, player.time),
    zoomOut: () => timeline.zoom(1 / 2, player.time),
    fit: () => timeline.view(0, frames.duration),
    previous: () => walk(layer.segments, layer.selected, -1),
    next: () => walk(layer.segments, layer.selected, 1),
    undo: () => retrace(() => layer.undo()),
    redo: () => retrace(() => layer.redo()),
    markIn() {
      editor.markedIn = player.frame;
      say("In marked. Go to the segment’s last frame and press O.");
    },
    markOut() {
      if (editor.markedIn === null) return say("Mark in first, with I.");
      if (player.frame < editor.markedIn) return say("Out cannot come before in. Go forward, or mark in again.");
      editor.add(frames.holding(editor.markedIn, player.frame));
      editor.markedIn = null;
      say("Segment added. Enter gives it a label.");
    },
    cancel() {
      editor.markedIn = null;
      editor.select(null);
    },
    moveBegin: withSelected((segment) => editor.resize(player.frame, frames.held(segment)[1])),
    moveEnd: withSelected((segment) => editor.resize(frames.held(segment)[0], player.frame)),
    split() {
      const { time } = player;
      const divides = (segment) => segment && frames.from(segment.begin_s) < player.frame && time < segment.end_s;
      const segment = [layer.selected, ...layer.segments].find(divides);
      if (!segment) return say("To split, go to a frame inside a segment, after its first.");
      layer.replace([segment], [{ ...segment, end_s: time }, { ...segment, begin_s: time }]);
    },
    merge: withSelected((segment) => {
      const next = layer.segments[layer.segments.indexOf(segment) + 1];
      if (!next) return say("No segment follows this one.");
      const label = joined([segment.label, next.label], " / ");
      const note = joined([segment.note, next.note], "\n");
      layer.replace([segment, next], [{ ...segment, end_s: Math.max(segment.end_s, next.end_s), label, note }]);
    }),
    remove: withSelected((segment) => layer.replace([segment], [])),
    label: withSelected(() => document.querySelector("#label").focus()),
    loop() {
      if (!editor.looping && !editor.current) return say("Select a segment first.");
      editor.looping = !editor.looping;
      editor.render();
      if (editor.looping) player.play();
    },
    nextSuggestion() {
      if (walk(suggestions.open, editor.suggestion, 1)) return;
      if (suggestions.open.length) editor.visit(suggestions.open[0]);
      else say("No suggestion is left.");
    },
    accept: withSuggestion((suggestion) => layer.replace([], [{ ...suggestion }])),
    drop: withSuggestion((suggestion) => suggestions.drop(suggestion)),
    restore() {
      suggestions.restore();
      suggestions.refresh(layer.segments);
    },
  };
}
