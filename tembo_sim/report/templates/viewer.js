// The replay viewer. Frame 0 is the start, and frame n the position after move n.
(() => {
  const PLAY_MILLISECONDS = 900;
  const ADDRESS_MILLISECONDS = 350; // browsers refuse to change the address at every step of a dragged slider
  const viewer = document.getElementById("viewer");
  const find = (selector) => viewer.querySelector(selector);
  const { pieces, games } = JSON.parse(find("#viewer-data").textContent);
  const [chooser, slider, log, playButton] = ["select", "input", ".viewer-log ol", ".viewer-play"].map(find);
  const shown = { game: null, frame: 0 };
  let playTimer = null;
  let addressTimer = null;

  // Drawing

  function reserveRoom(paragraph, sentences) {
    paragraph.dataset.longest = sentences.reduce((a, b) => (b.length > a.length ? b : a));
  }

  function drawReview(review) {
    find(".review-curves").innerHTML = review.curves;
    find(".review-finding").textContent = review.finding;
    find(".review-small-print").textContent = review.small_print;
    find(".review-turns").replaceChildren(...review.turns.map(({ frame, kind, heading, words }) => {
      const button = Object.assign(document.createElement("button"), { textContent: heading, className: kind });
      button.addEventListener("click", () => goTo(frame));
      const entry = document.createElement("li");
      entry.append(button, words);
      return entry;
    }));
  }

  // A review is about the move that comes next, and a replay about the one that has been made.
  const captions = (game) => game.review?.notes ?? game.words;

  function drawReviewFrame(review, frame) {
    find(".viewer-table svg").insertAdjacentHTML("beforeend", review.marks[frame]);
    for (const cursor of viewer.querySelectorAll("[data-cursor]")) {
      for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${(100 * frame) / slider.max}%`);
    }
  }

  function drawGame(game) {
    chooser.selectedIndex = games.indexOf(game);
    slider.max = game.frames.length - 1;
    find(".viewer-about").textContent = game.about;
    reserveRoom(find(".viewer-words"), captions(game));
    if (game.review) drawReview(game.review);
    log.replaceChildren(...game.words.map((words, frame) => {
      const entry = Object.assign(document.createElement("li"), { textContent: words, value: frame });
      entry.addEventListener("click", () => goTo(frame));
      return entry;
    }));
  }

  function drawFrame(game, frame) {
    slider.value = frame;
    find("output").textContent = `${frame} / ${slider.max}`;
    find(".viewer-words span").textContent = captions(game)[frame];
    find(".viewer-table").innerHTML = game.frames[frame].map((piece) => pieces[piece]).join("");
    if (game.review) drawReviewFrame(game.review, frame);
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = log.children[frame];
    entry.setAttribute("aria-current", "step");
    log.scrollTop = entry.offsetTop - (log.clientHeight - entry.offsetHeight) / 2;
  }

  function show(game, frame) {
    if (game !== shown.game) drawGame(game);
    Object.assign(shown, { game, frame: Math.max(0, Math.min(frame, game.frames.length - 1)) });
    drawFrame(game, shown.frame);
  }

  // The address, such as #game-2-move-17. Each game is one entry in the history, however far it is stepped through.

  function readAddress() {
    const [, number, frame = 0] = /^#game-(\d+)(?:-move-(\d+))?$/.exec(location.hash) ?? [];
    return { game: games[number - 1], frame: Number(frame) };
  }

  function writeAddress() {
    const address = `#game-${games.indexOf(shown.game) + 1}${shown.frame ? `-move-${shown.frame}` : ""}`;
    if (readAddress().game === shown.game) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
  }

  function followAddress() {
    pause();
    clearTimeout(addressTimer);
    const { game, frame } = readAddress();
    if (game) {
      show(game, frame);
      viewer.scrollIntoView();
    } else if (!location.hash) {
      show(games[0], 0);
    }
  }

  // The controls

  function moveTo(frame) {
    show(shown.game, frame);
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, ADDRESS_MILLISECONDS);
    if (slider.value === slider.max) pause();
  }

  function goTo(frame) {
    pause();
    moveTo(frame);
  }

  function choose(game) {
    pause();
    if (shown.frame) writeAddress();
    show(game, 0);
    writeAddress();
  }

  function pause() {
    clearInterval(playTimer);
    playTimer = null;
    playButton.textContent = "Play";
  }

  function play() {
    if (slider.value === slider.max) moveTo(0);
    playButton.textContent = "Pause";
    playTimer = setInterval(() => moveTo(shown.frame + 1), PLAY_MILLISECONDS);
  }

  function onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const box = viewer.getBoundingClientRect();
    const inSight = box.top < innerHeight && box.bottom > 0;
    if (!step || !inSight || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goTo(shown.frame + step);
  }

  chooser.addEventListener("change", () => choose(games[chooser.selectedIndex]));
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  playButton.addEventListener("click", () => (playTimer === null ? play() : pause()));
  find(".review-curves")?.addEventListener("click", (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goTo(Math.round((slider.max * (event.clientX - left)) / width));
  });
  for (const button of viewer.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => goTo(shown.frame + Number(button.dataset.step)));
  }
  // A link to the address that the page already has fires no hashchange.
  for (const link of document.querySelectorAll('a[href^="#game-"]')) {
    link.addEventListener("click", () => link.hash === location.hash && followAddress());
  }
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  show(games[0], 0);
  followAddress();
})();
