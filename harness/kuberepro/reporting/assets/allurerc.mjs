// Allure's configuration. What depends on the results is in settings.json, so no text of theirs becomes code.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const { environments, categories, hasHistory } = JSON.parse(readFileSync(beside("settings.json"), "utf8"));

const environment = ({ name, cluster }) => ({
  name,
  matcher: ({ labels }) => labels.some((label) => label.name === "cluster" && label.value === cluster),
});

export default {
  name: "kuberepro",
  output: beside("report"),
  historyPath: beside("history.jsonl"),
  appendHistory: false,
  hideLabels: ["parentSuite", "suite", "cluster", "kubernetes", "backend"],
  environments: Object.fromEntries(environments.map((each) => [each.id, environment(each)])),
  categories: {
    rules: categories.map((each) => ({ ...each, groupBy: [], groupByMessage: false, groupEnvironments: false, expand: true })),
  },
  plugins: {
    awesome: {
      options: {
        singleFile: true,
        reportLanguage: "en",
        groupBy: ["parentSuite", "suite"],
        defaultSortBy: "name,asc",
        sections: ["charts"],
        // The others need labels that we do not have, such as severities and epics, and would be empty.
        charts: [
          { type: "currentStatus", title: "Current status" },
          ...(hasHistory ? [{ type: "statusDynamics", title: "Status by run" }] : []),
          { type: "durations", title: "Durations", groupBy: "none" },
        ],
      },
    },
    agent: { enabled: false },
  },
};
