// The replay viewer. Frame 0 is the start, and frame n the position after move n.
(() => {
  const PLAY_MILLISECONDS = 900;
  const viewer = document.getElementById("viewer");
  const find = (selector) => viewer.querySelector(selector);
  const { pieces, games } = JSON.parse(find("#viewer-data").textContent);
  const [chooser, slider, log, playButton] = ["select", "input", "ol", ".viewer-play"].map(find);
  let game;
  let timer = null;

  function show(wanted) {
    const last = game.frames.length - 1;
    const at = Math.max(0, Math.min(wanted, last));
    slider.value = at;
    find("output").textContent = `${at} / ${last}`;
    find(".viewer-words").textContent = game.words[at];
    find(".viewer-table").innerHTML = game.frames[at].map((piece) => pieces[piece]).join("");
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = log.children[at];
    entry.setAttribute("aria-current", "step");
    log.scrollTop = entry.offsetTop - (log.clientHeight - entry.offsetHeight) / 2;
    if (at === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
  }

  function play() {
    if (slider.value === slider.max) show(0);
    playButton.textContent = "Pause";
    timer = setInterval(() => show(slider.valueAsNumber + 1), PLAY_MILLISECONDS);
  }

  function goTo(frame) {
    pause();
    show(frame);
  }

  function open(index) {
    game = games[index];
    chooser.selectedIndex = index;
    slider.max = game.frames.length - 1;
    find(".viewer-about").textContent = game.about;
    log.replaceChildren(...game.words.map((words, frame) => {
      const entry = Object.assign(document.createElement("li"), { textContent: words, value: frame });
      entry.addEventListener("click", () => goTo(frame));
      return entry;
    }));
    goTo(0);
  }

  function openLinked(hash) {
    const index = /^#game-(\d+)$/.exec(hash)?.[1] - 1;
    if (!games[index]) return;
    open(index);
    viewer.scrollIntoView();
  }

  function onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const box = viewer.getBoundingClientRect();
    const inSight = box.top < innerHeight && box.bottom > 0;
    if (!step || !inSight || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goTo(slider.valueAsNumber + step);
  }

  chooser.addEventListener("change", () => open(chooser.selectedIndex));
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  playButton.addEventListener("click", () => (timer === null ? play() : pause()));
  for (const button of viewer.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => goTo(slider.valueAsNumber + Number(button.dataset.step)));
  }
  for (const link of document.querySelectorAll('a[href^="#game-"]')) {
    link.addEventListener("click", () => openLinked(link.hash));
  }
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", () => openLinked(location.hash));
  open(0);
  openLinked(location.hash);
})();
