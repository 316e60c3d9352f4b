// Layers together on one timeline. The table's checkboxes hold the pick, and the timeline mirrors them.

import { clock, Frames } from "./frames.js";
import { followKeys } from "./keys.js";
import { Player } from "./player.js";
import { followPointer, segmentAt } from "./pointer.js";
import { Timeline } from "./timeline.js";

const $ = (selector) => document.querySelector(selector);
const setup = JSON.parse($("#setup").textContent);
const form = $("#picking");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const segmentOf = (box) => ({ box, begin_s: Number(box.dataset.begin), end_s: Number(box.dataset.end), label: box.dataset.label });
const lanes = [...form.querySelectorAll("th[data-layer]")].map(({ dataset }) => ({
  name: dataset.name,
  segments: boxes.filter((box) => box.dataset.layer === dataset.layer).map(segmentOf),
}));

const frames = await Frames.load(setup.frameTimes, setup.duration);
const scene = () => ({ lanes, time: player.time, isChosen: ({ box }) => box.checked });
const timeline = new Timeline($("#timeline"), frames, setup.thumbnails, scene);
const player = new Player($("#video"), $("#screen"), setup.screenOffset, frames, () => {
  $("#clock").textContent = clock(player.time);
  $("#play").textContent = player.playing ? "Pause" : "Play";
  timeline.reveal(player.time);
  timeline.redraw();
});

function picked() {
  const ids = boxes.filter((box) => box.checked).map((box) => box.value);
  form.elements.segments.value = ids.join(" ");
  $("#picked").textContent = `${ids.length} picked`;
  for (const button of form.querySelectorAll("[data-needs-pick]")) button.disabled = !ids.length;
  timeline.redraw();
}

const commands = {
  play: () => player.toggle(),
  zoomIn: () => timeline.zoom(2, player.time),
  zoomOut: () => timeline.zoom(1 / 2, player.time),
};
followKeys($("#timeline"), (name) => commands[name]());
followPointer(timeline, player, () => null);
$("#timeline").addEventListener("dblclick", (event) => segmentAt(timeline.place(event))?.box.click());
form.addEventListener("change", picked);
form.addEventListener("click", ({ target }) => {
  const { tickLayer, watch } = target.dataset;
  if (watch) {
    player.seek(frames.from(Number(watch)));
    player.play();
    $("#video").scrollIntoView({ block: "nearest" });
  } else if (tickLayer) {
    for (const box of boxes) box.checked = box.dataset.layer === tickLayer;
    picked();
  }
});
picked();
