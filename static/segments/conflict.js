// Asks which version to keep, wherever two editors changed the same stretch.

import { clock } from "./frames.js";

const describe = ({ begin_s, end_s, label, note }) =>
  [`${clock(begin_s)} – ${clock(end_s)}`, label, note].filter(Boolean).join(" · ");

export function choose(clashes) {
  const dialog = document.querySelector("#conflict");
  const questions = clashes.map((clash, number) => {
    const question = dialog.querySelector("template").content.firstElementChild.cloneNode(true);
    question.querySelector("legend").textContent = describe(clash);
    for (const input of question.querySelectorAll("input")) input.name = `clash-${number}`;
    for (const side of ["mine", "theirs"]) {
      question.querySelector(`[data-side=${side}]`).textContent = clash[side].map(describe).join("\n") || "Deleted";
    }
    return question;
  });
  dialog.querySelector("[data-clashes]").replaceChildren(...questions);
  dialog.showModal();
  return new Promise((resolve) => {
    // Escape leaves a question unanswered, which keeps both.
    dialog.onclose = () =>
      resolve(
        clashes.flatMap((clash, number) => {
          const side = dialog.returnValue && questions[number].querySelector(":checked").value;
          return clash[side] ?? [...clash.mine, ...clash.theirs];
        }),
      );
    dialog.returnValue = "";
  });
}
