// Answers are keyed by digits, which sit in the same place on every keyboard layout and suit labels in any script.

/** The digit on the pressed key, even where the layout needs Shift for it. */
export function digitOf(event) {
  if (/^\d$/.test(event.key)) return event.key;
  return event.code.match(/^Digit(\d)$/)?.[1];
}

/** R, or on a layout without Latin letters the key in its place. */
export const isReplayKey = ({ key, code }) => (/^[a-z]$/i.test(key) ? key.toLowerCase() === "r" : code === "KeyR");

export const isPlainPress = (event) =>
  !(event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing);

/** A key for each value: a scale's points themselves where they can be, else 1, 2, 3. Past ten, all have two digits. */
export function keysFor(values, isScale) {
  const own = isScale && values.every((value) => value >= 0 && value <= 10);
  const numbers = values.map((value, index) => (own ? Number(value) : index + 1));
  return numbers.map((number) => (values.length > 10 ? String(number).padStart(2, "0") : String(number % 10)));
}
