export const settings = JSON.parse(document.getElementById("settings").textContent);
export const byId = (id) => document.getElementById(id);
/** The page's own words, in the round's language, with their {placeholders} filled. */
export const say = (key, values = {}) => settings.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const tell = (id, text) => Object.assign(byId(id), { hidden: !text, textContent: text ?? "" });
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const once = (target, type, signal) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));

/** The pause before trying the network again: longer each time, and over as soon as the browser is back online. */
export const backOff = (tries) =>
  Promise.race([sleep(Math.min(250 * 2 ** tries, 3000) * (0.75 + Math.random() / 2)), once(window, "online")]);

export async function pageVisible() {
  while (document.hidden) await once(document, "visibilitychange");
}
