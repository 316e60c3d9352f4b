// Keeps each timeline's playhead at the video's time, and seeks the video to where a timeline is clicked.

const video = document.querySelector("video.player");
const views = new Map(); // by chart, since a chart gets a new view whenever it is redrawn

function movePlayheads() {
  for (const view of views.values()) view.signal("playhead", video.currentTime).runAsync();
}

function follow() {
  movePlayheads();
  if (!video.paused) requestAnimationFrame(follow);
}

function seek(event) {
  const chart = event.target.closest(".chart");
  const view = views.get(chart);
  if (!view) return;
  const left = chart.querySelector("svg").getBoundingClientRect().left + view.origin()[0] + view.padding().left;
  video.currentTime = Math.max(view.scale("x").invert(event.clientX - left), 0);
}

if (video) {
  document.addEventListener("chart-drawn", ({ target, detail }) => {
    views.set(target, detail);
    movePlayheads();
  });
  document.addEventListener("click", seek);
  video.addEventListener("play", follow);
  video.addEventListener("seeking", movePlayheads);
}
