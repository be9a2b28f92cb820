// A report's controls. They listen on the document, so they also serve a report that is put in later.
{
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const memoryOf = (table) => `redraft-sort:${location.pathname}:${table.id}`;

  // Empty cells stay last either way.
  const sort = (table, column, sign) => {
    const heads = table.tHead.rows[0].cells;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[column]);
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      if ("sort" in a.dataset) return sign * (a.dataset.sort - b.dataset.sort);
      return sign * collator.compare(a.textContent, b.textContent);
    });
    for (const row of rows) table.tBodies[0].append(row);
  };

  // Ties keep the order of the sort before, so each column's last sort is remembered, in turn.
  const sortsOf = (table) => JSON.parse(sessionStorage.getItem(memoryOf(table))) ?? [];

  const sortBy = (head) => {
    const table = head.closest("table");
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    sort(table, head.cellIndex, sign);
    const others = sortsOf(table).filter(([column]) => column !== head.cellIndex);
    sessionStorage.setItem(memoryOf(table), JSON.stringify([...others, [head.cellIndex, sign]]));
  };

  const sortAsBefore = () => {
    for (const table of document.querySelectorAll("table[id]")) {
      for (const [column, sign] of sortsOf(table)) sort(table, column, sign);
    }
  };

  const liftFilterFrom = (link) => {
    const row = document.getElementById(link.hash.slice(1))?.closest(".line");
    if (row && !row.offsetParent) row.closest(".drafts").querySelector("[name=show][value=all]").checked = true;
  };

  document.addEventListener("click", ({ target }) => {
    if (target.closest("thead button")) sortBy(target.closest("th"));
    if (target.closest("a[href^='#']")) liftFilterFrom(target.closest("a"));
  });
  document.addEventListener("reportshown", sortAsBefore);
  sortAsBefore();
}
