// The page is drawn afresh after each action. These keep that from turning one gesture into two, or into none.

const MEANT_TO_REPEAT = ".history, .stepper, .grid";

// The second click of a double one would land on whatever has moved under the pointer, such as the next rule's Remove.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, .panels") || event.target.closest(MEANT_TO_REPEAT)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// So would a key that is held down.
addEventListener("keydown", (event) => {
  if (!event.repeat || !["Enter", " ", "Delete", "Backspace"].includes(event.key)) return;
  if (!event.target.closest("button, .thing") || event.target.closest(MEANT_TO_REPEAT)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// A button that is replaced between the press and the release is never clicked, and a dragged thing would be dropped.
let released = null;
let release = () => {};

// A promise while the pointer is down on one of them, and otherwise null.
export const whenReleased = () => released;

addEventListener("pointerdown", (event) => {
  release();
  if (event.button === 0 && event.target.closest("button, .thing")) released = new Promise((resolve) => (release = () => resolve((released = null))));
}, true);
for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, () => setTimeout(release), true);
addEventListener("blur", () => release());
