// The entries of a parameter and of a cluster.

/** A parameter's states as classes. The commonest get the clearest colours. */
function stateClasses(parameter) {
  const states = [...byState(parameter)];
  const ranked = states
    .filter(([code]) => code >= 0)
    .sort((x, y) => y[1].length - x[1].length)
    .map(([code]) => code);
  const colour = (code) => (code < 0 ? GREY : hue(isSigned(parameter) ? 1 - code : ranked.indexOf(code)));
  return states.map(([code, members]) => {
    const name = stateName(parameter, code);
    return { kind: "state", name, members, colour: colour(code), open: name === address.get("state") };
  });
}

/** One answer to what a parameter follows from: that of the model which decided its role. */
function prediction(parameter) {
  const { role, explained, accuracy, baseline } = parameter;
  const sources = parameter.sources.map((position) => parameters[position]);
  const chiefly = sources.length ? " It follows chiefly from:" : "";
  const rightly = `All the others together predict it rightly in ${percent(accuracy)} of languages; guessing its commonest state gives ${percent(baseline)}.`;
  const redundant = `It is redundant: the parameters that are kept explain ${percent(explained)} of its variation.`;
  const list = sources.length > 0 && links(sources, (one) => html("span", {}, parameterLabel(one)));
  if (role === "redundant") return part("Does it follow from others?", html("p", {}, redundant, chiefly), list);
  const kept = role === "kept" && "It is kept as one of the independent parameters. ";
  return accuracy != null && part("Does it follow from others?", html("p", {}, kept, rightly, chiefly), list);
}

function parameterEntry(parameter) {
  const own = pairs.filter((pair) => pair.parameters.includes(parameter));
  const found = own.filter((pair) => pair.found);
  const mentioned = rules.filter((rule) => rule.parameters.includes(parameter));
  const cluster = clusters[parameter.cluster - 1];
  const none = [hint("No pair with it stands at q ≤ 0.05. The strongest:"), pairLinks(own.slice(0, 3), parameter)];
  return {
    kicker: parameter.domain ? `A parameter, in the domain ${parameter.domain}` : "A parameter",
    title: parameterLabel(parameter),
    body: [
      parameter.constant && html("p", { class: "reading" }, neverVaries(parameter)),
      hint(`Filled in for ${percent(parameter.coverage)} of the languages.`),
      parameter.cells ? distribution(stateClasses(parameter)) : hint(NO_ROOM),
      !parameter.constant && [
        own.length > 0 &&
          part(
            found.length ? counted(found.length, "relation") : "Relations",
            found.length ? pairLinks(found, parameter) : none,
          ),
        cluster && hint("It is in the cluster ", linkTo(cluster, cluster.name), "."),
        mentioned.length
          ? part(counted(mentioned.length, "rule"), ruleLinks(mentioned))
          : part("Rules", hint(whyNoRule(parameter))),
        prediction(parameter),
        stageRows(parameter),
        data.of === "parameters" && neighbours(parameter),
      ],
    ],
  };
}

function clusterEntry(cluster) {
  const inside = pairs.filter(
    (pair) => pair.found && pair.parameters.every((one) => one.cluster === cluster.index + 1),
  );
  return {
    kicker: `Cluster ${cluster.index + 1}`,
    title: cluster.name,
    body: [
      part(
        [
          counted(cluster.parameters.length, "parameter"),
          " ",
          data.of === "parameters" && showIn("graph", "Show in the graph"),
        ],
        links(cluster.parameters, (one) => html("span", {}, parameterLabel(one)), 30),
      ),
      part(`${counted(inside.length, "relation")} within it`, pairLinks(inside)),
    ],
  };
}
