// The grid of nodes. Plimsoll searches, sorts and pages, so the page's work does not grow with the cluster.

import { byId, html, render } from "./dom.js";
import { badge, count, nodeHref, number, words } from "./format.js";
import { figures, headroom, hull, legend, usage } from "./hull.js";

const PAGE_SIZE = 48;
const view = byId("view");
let offset = 0;
let total = 0;

export const query = () => ({ search: view.search.value, sort: view.sort.value, offset, limit: PAGE_SIZE });

export function onViewChange(refresh) {
  const goTo = (first) => {
    if (first >= 0 && first < Math.max(1, total)) {
      offset = first;
      refresh();
    }
  };
  view.addEventListener("submit", (event) => event.preventDefault());
  view.addEventListener("input", (event) => goTo(event.target.name === "resource" ? offset : 0));
  byId("previous").addEventListener("click", () => goTo(offset - PAGE_SIZE));
  byId("next").addEventListener("click", () => goTo(offset + PAGE_SIZE));
}

export function showNodes(page) {
  const resource = view.resource.value;
  const tallest = headroom(page.items.map((node) => node[resource]));
  total = page.total;
  if (offset >= total) {
    offset = 0;
  }
  render(byId("nodes"), total === 0 ? empty() : html("ul.fleet", page.items.map((node) => card(node, resource, tallest))));
  render(byId("legend"), total > 0 && legend(resource));
  render(byId("range"), `${number(offset + 1)}–${number(offset + page.items.length)} of ${number(total)}`);
  byId("pager").hidden = total <= PAGE_SIZE;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  byId("previous").ariaDisabled = offset === 0;
  byId("next").ariaDisabled = offset + PAGE_SIZE >= total;
}

function empty() {
  const search = view.search.value.trim();
  return html("div.empty", search
    ? [html("h3", "No node matches"), html("p", `Nothing is named like “${search}”, or follows a config of that name.`)]
    : [html("h3", "No nodes yet"), html("p", "They appear here as they join the cluster.")]);
}

const riskBadges = (node) => [...new Set(node.risks.map((risk) => risk.kind))].map((kind) => badge("bad", words(kind)));

function card(node, resource, tallest) {
  const load = node[resource];
  const ratio = load.real > 0 && load.advertised !== load.real && `×${number(load.advertised / load.real)}`;
  return html("li", html(node.risks.length ? "a.node.at-risk" : "a.node", { href: nodeHref(node.name) },
    html("div.heading", html("h3", { title: node.name }, node.name), html("strong", usage(load))),
    hull(load, tallest),
    figures(load, resource),
    html("div.tags",
      node.risks.length ? riskBadges(node) : badge("good", "OK"),
      (ratio || node.config) && html("span.badge.ratio", [ratio, node.config].filter(Boolean).join(" ")),
      html("span.quiet", count(node.pods, "pod")))));
}
