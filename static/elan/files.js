// Answers about one file do not hold for the next.
document.getElementById("segment-file").addEventListener("change", () => {
  document.getElementById("import-question").replaceChildren();
});
