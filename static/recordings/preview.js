// Shows the second video's picture for the recording's time, with the offset as typed, so that it can be tried out.

const [video, screen] = document.querySelectorAll(".recording-videos video");
const typed = document.querySelector("#id_screen_offset_s");

const INTO_FRAME_S = 0.001; // a seek to a frame's very start can show the frame before

function follow() {
  if (!screen.readyState || screen.seeking) return;
  const wanted = video.currentTime + Number(typed?.value ?? screen.dataset.offset);
  const nearest = Math.min(Math.max(wanted, 0), screen.duration);
  screen.classList.toggle("outside", nearest !== wanted);
  if (Math.abs(screen.currentTime - nearest) > 0.02) screen.currentTime = nearest + INTO_FRAME_S;
}

video.addEventListener("timeupdate", follow);
typed?.addEventListener("input", follow);
screen.addEventListener("loadedmetadata", follow);
screen.addEventListener("seeked", () => video.paused && follow());
follow();
