// The report's download buttons, and sorting of its table.
(() => {
  const PNG_WIDTH = 1400;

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
    const size = { width: PNG_WIDTH, height: Math.round((PNG_WIDTH * height) / width) };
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
})();
