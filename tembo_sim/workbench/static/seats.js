// Who plays each seat of a game that is about to start, and the review of one that is over.

import { button, html, select, show } from "./dom.js";
import { ask, state } from "./server.js";

// `wishes` has, for each seat that somebody has set, the name of whoever plays it by hand, or null for a bot.
// Of the other seats, only the `usual` one is played by hand.
const playerAt = (seat, wishes, usual) => (wishes.has(seat) ? wishes.get(seat) : seat === usual ? "" : null);

export const peopleAt = (seats, wishes, usual = 0) =>
  Object.fromEntries(Array.from({ length: seats }, (_, seat) => [seat, playerAt(seat, wishes, usual)]).filter(([, name]) => name !== null));

export function seatsForm(id, seats, wishes, usual = 0) {
  const form = html("div", { class: "fields" });
  const row = (seat) => {
    const player = playerAt(seat, wishes, usual);
    const change = (kind) => wishes.set(seat, kind === "hand" ? "" : null) && fill();
    const name = { type: "text", maxlength: 60, value: player, placeholder: "name (optional)", "aria-label": `Who plays seat ${seat}` };
    return [
      html("label", { for: `${id}-${seat}` }, `Seat ${seat}`),
      html("div", { class: "row" },
        select([["hand", "by hand"], ["bot", `bot: ${state.study.table}`]], player === null ? "bot" : "hand", change, { id: `${id}-${seat}` }),
        player !== null && html("input", { ...name, oninput: (event) => wishes.set(seat, event.target.value) })),
    ];
  };
  const fill = () => show(form, Array.from({ length: seats }, (_, seat) => row(seat)));
  fill();
  return form;
}

export function reviewer(game) {
  const place = html("div", { class: "stack review" });
  const review = async () => {
    show(place, html("p", { class: "row" }, html("progress"), "Reviewing each move…"));
    const { finding, address } = await ask("play/review", game, "play-problem");
    const link = html("a", { class: "button primary", href: address, target: "_blank" }, "Open the review");
    show(place, finding ? [link, html("p", { class: "hint" }, finding)] : button("Review this game", review));
    link.focus();
  };
  show(place, button("Review this game", review));
  return place;
}
