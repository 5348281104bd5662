import { get, link, post, remove } from "../api.js";
import { charts } from "../chart.js";
import { h, redraw } from "../dom.js";
import { between, count, moment, number, span } from "../format.js";
import { badge, button, card, confirmed, copyable, heading, note, table, toast } from "../widgets.js";
import { receipts } from "./rejects.js";
import { activity, bar, controls, grade, isLoading, lag, lastSuccess, steer, tableProgress } from "./status.js";

// Each kind of event's tone, title, and what to do about it.
const EVENTS = {
  ran: ["good", "Synced"],
  idle: ["plain", "No changes"],
  stopped: ["plain", "Stopped", "Tables that had not been published are as they were."],
  outage: [
    "bad",
    "Unreachable",
    "Millrace tries again by itself, and loses nothing. If it lasts, check the server and the network.",
  ],
  refused: [
    "bad",
    "Refused",
    "Trying again will not help. Change the flow in its file, or the table, as the message says.",
  ],
  failed: ["bad", "Failed", "What failed was not published. Mend the cause, and then run it again."],
  notice: ["plain", "Note"],
  steered: ["busy", "Operator"],
  equal: ["good", "Verified"],
  different: [
    "warn",
    "Differs",
    "Changes since the last run show as differences too. If they stay after the next, make a full refresh.",
  ],
};

export async function flow(root, { name }) {
  const refresh = async () => draw(root, await get("flow", { name }), refresh);
  await refresh();
  return refresh;
}

function draw(root, flow, refresh) {
  const fact = (title, value) => h("div", h("dt.muted", title), h("dd", [value]));
  redraw(
    root,
    heading(
      [flow.name, " ", grade(flow)],
      `${flow.source} → ${flow.target}`,
      controls(flow, refresh),
      !flow.feed && !flow.verifying && steer(flow, "verify", "Verify", refresh),
      button("Full refresh", () => fullRefresh(flow, refresh)),
      button("Remove", () => removeFlow(flow), { style: ".quiet" }),
    ),
    h(
      "div.notes",
      flow.error && note("bad", flow.error),
      flow.unanswered && !flow.error && note("warn", `Rejects and retained log may be out of date. ${flow.unanswered}`),
    ),
    card(
      null,
      h(
        "dl.facts",
        fact("State", activity(flow, flow.now)),
        fact("Last success", lastSuccess(flow, flow.now)),
        fact("Lag, at most", lag(flow)),
        fact(
          "Rejects",
          flow.rejects ? h("a", { href: link("rejects", { flow: flow.name }) }, number(flow.rejects)) : "0",
        ),
        fact("Retained by the source", flow.retained ?? "–"),
        fact("Mode", flow.feed ? "messages" : flow.changes ? `${flow.mode}, by ${flow.changes}` : flow.mode),
        fact("Schedule", flow.follows ? "continuous" : flow.schedule),
      ),
      isLoading(flow) && progress(flow.progress),
    ),
    charts(flow.samples, flow.now, "Lag"),
    flow.receipts && card("Receipts", receipts(flow.receipts)),
    card(
      "History",
      flow.history.length
        ? table(["When", "What", "Details"], flow.history.map(event), ".stacks.history")
        : h("p.muted", "It has not run yet."),
    ),
    card("The same from the command line", flow.commands.map(copyable)),
  );
}

const progress = (state) =>
  h(
    "div.progress",
    h("p", state?.tables ? `${number(state.tablesDone)} of ${count(state.tables, "table")} done` : "Starting…"),
    (state?.active ?? []).map((each) =>
      h("div", h("div.spread", h("span", each.name), h("span.muted", tableProgress(each))), bar(each)),
    ),
  );

function event(entry) {
  const [tone, title, advice] = EVENTS[entry.kind];
  const counts = ["written", "deleted", "rejected"]
    .filter((name) => entry[name])
    .map((name) => `${number(entry[name])} ${name}`);
  const took = span(between(entry.time, entry.until));
  const extent = entry.times > 1 ? `${number(entry.times)} times over ${took}` : entry.text ? "" : `Took ${took}`;
  return Object.assign(
    [
      h("time", moment(entry.until)),
      badge(tone, title),
      h(
        "div",
        h("div.text", entry.text || counts.join(", ")),
        h("small.muted", [extent, advice].filter(Boolean).join(". ")),
      ),
    ],
    { key: entry.time + entry.kind },
  );
}

async function fullRefresh(flow, refresh) {
  const effect = flow.feed
    ? "It forgets its place, and delivers again all that its source still has. Handlers and tables without a key will get those records twice."
    : flow.mode === "append"
      ? "It sets its positions aside and reads every row again. A table without a key may get rows twice."
      : `It sets its positions aside and reads every row again, which may take long. Rows that were changed${flow.mode === "mirror" ? " or added" : ""} in the target are lost.`;
  if (await confirmed(`Refresh all of ${flow.name}?`, effect, "Full refresh")) {
    await post("flow/full-refresh", { name: flow.name });
    await refresh();
  }
}

async function removeFlow(flow) {
  const held = ["log", "triggers"].includes(flow.changes) ? " Its slot or triggers are removed from the source." : "";
  if (
    await confirmed(
      `Remove ${flow.name}?`,
      `It stops, and is taken out of the file. The target keeps its rows.${held}`,
      "Remove",
    )
  ) {
    const { warnings } = await remove("flow", { name: flow.name });
    toast(warnings.length ? "bad" : "good", [`Removed ${flow.name}.`, ...warnings].join(" "));
    location.hash = link("flows");
  }
}
