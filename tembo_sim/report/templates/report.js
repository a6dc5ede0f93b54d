// The report's download buttons, the numbers behind its bars, and the sorting and scrolling of its tables.
(() => {
  const PNG_SCALE = 4;
  const MOST_PINNED = 0.7; // of a table's width

  function download(address, name) {
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
  }

  function svgAddress(picture) {
    return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  }

  async function pngAddress(picture) {
    const image = Object.assign(new Image(), { src: svgAddress(picture) });
    await image.decode();
    const { width, height } = picture.viewBox.baseVal;
    const size = { width: Math.round(PNG_SCALE * width), height: Math.round(PNG_SCALE * height) };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    return canvas.toDataURL("image/png");
  }

  for (const button of document.querySelectorAll("[data-save]")) {
    button.addEventListener("click", async () => {
      const section = button.closest(".section");
      const picture = section.querySelector("svg");
      const kind = button.dataset.save;
      download(kind === "svg" ? svgAddress(picture) : await pngAddress(picture), `${section.id}.${kind}`);
    });
  }

  function sortBy(heading) {
    const body = heading.closest("table").tBodies[0];
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    const order = new Intl.Collator("en", { numeric: true });
    const compare = (first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      return a.dataset.value && b.dataset.value
        ? a.dataset.value - b.dataset.value
        : order.compare(a.textContent, b.textContent);
    };
    body.append(...[...body.rows].sort((first, second) => direction * compare(first, second)));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = direction === 1 ? "ascending" : "descending";
  }

  for (const button of document.querySelectorAll("th button")) {
    button.addEventListener("click", () => sortBy(button.parentElement));
  }

  // Each label column sticks to the right of the one before, as long as that leaves room for the numbers.
  function pinLabels(scroller) {
    let left = 0;
    for (const heading of scroller.querySelectorAll("th.label")) {
      const { width } = heading.getBoundingClientRect();
      const fits = left + width <= MOST_PINNED * scroller.clientWidth;
      for (const row of heading.closest("table").rows) {
        Object.assign(row.cells[heading.cellIndex].style, { left: fits ? `${left}px` : "auto", zIndex: fits ? "" : "0" });
      }
      if (!fits) heading.style.zIndex = "2";
      left += width;
    }
  }

  const resizing = new ResizeObserver((entries) => entries.forEach((entry) => pinLabels(entry.target)));
  for (const scroller of document.querySelectorAll(".scroller")) resizing.observe(scroller);

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const tooltip = Object.assign(document.body.appendChild(element("div")), { className: "tooltip", hidden: true });
  const swatches = new Map([...document.querySelectorAll("[data-name]")].map((one) => [one.dataset.name, one]));

  function hideTip() {
    document.querySelector(".tip.shown")?.classList.remove("shown");
    tooltip.hidden = true;
  }

  function showTip(bar) {
    hideTip();
    bar.classList.add("shown");
    const [heading, ...lines] = bar.ariaLabel.split("\n");
    const rows = lines.map((line) => {
      const [, name, share] = line.match(/(.*): (.*)/);
      return element("div", swatches.get(name)?.cloneNode() ?? "", name, element("span", share));
    });
    tooltip.replaceChildren(element("b", heading), ...rows);
    tooltip.hidden = false;
    const box = bar.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const left = Math.min(Math.max(4, (box.left + box.right - width) / 2), document.body.clientWidth - width - 4);
    const top = box.top > height + 8 ? box.top - height - 4 : box.bottom + 4;
    Object.assign(tooltip.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
  }

  for (const chart of document.querySelectorAll(".chart")) {
    // The names of a wide chart's rows stay in view while it scrolls.
    chart.addEventListener("scroll", () => {
      const picture = chart.querySelector("svg");
      chart.style.setProperty("--scrolled", `${(chart.scrollLeft * picture.viewBox.baseVal.width) / picture.clientWidth}px`);
    });
    const bars = [...chart.querySelectorAll(".tip")];
    bars.forEach((bar, place) => {
      // The tooltip takes the place of the browser's own, which a touch screen never shows.
      const title = bar.querySelector("title");
      Object.assign(bar, { ariaLabel: title.textContent, role: "img", tabIndex: place ? -1 : 0 });
      title.remove();
      for (const event of ["pointerenter", "focus", "click"]) bar.addEventListener(event, () => showTip(bar));
      bar.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hideTip());
      bar.addEventListener("blur", hideTip);
      bar.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (event.key === "Escape") hideTip();
        if (!step) return;
        event.stopPropagation(); // the replay viewer listens for these keys too
        bars[place + step]?.focus();
      });
    });
  }
})();
