// The engine sends a cure, and any other sentence that may ask for something, as a list of parts.
// These functions make each part the words, code, link or button that it stands for.

// rulePages explains the rules that the latest check names.
let rulePages = {};

const actions = {
  upgrade: (part) => startUpgrade(part.upgrade),
  folder: () => byId("folder").click(),
  files: () => byId("files").click(),
  toolkits: () => showToolkits(),
  show: (part) => reveal(part.value),
  explain: (part, pressed) => toggleExplanation(part.value, pressed.parentElement),
};

function renderParts(parts) {
  return joinPunctuation((parts ?? []).flatMap(renderPart));
}

// A line may break on either side of a button or a flag, which would leave a full stop or a bracket by itself.
function joinPunctuation(pieces) {
  const nodes = pieces.filter(Boolean);
  const take = (i, pattern) => {
    const [taken] = (typeof nodes[i] === "string" && nodes[i].match(pattern)) || [""];
    if (taken) {
      nodes[i] = nodes[i].replace(pattern, "");
    }
    return taken;
  };
  nodes.forEach((node, i) => {
    if (node.matches?.(".action, .flag")) {
      const before = take(i - 1, /\($/);
      const after = take(i + 1, /^[.,;:)]+/);
      if (before || after) {
        nodes[i] = element("span", "joined", before, node, after);
      }
    }
  });
  return nodes;
}

// renderWords sets what has the shape of a flag in code type, so that a line never breaks after its dash. A
// -gencode takes its value along.
function renderWords(text) {
  const flag = /(?<=^|[\s(])((?:-gencode (?=arch=)|--?)[A-Za-z](?:[\w=,.:+[\]-]*[\w+\]])?)(?=[.,;:)]*(?:\s|$))/;
  const pieces = text.split(flag).map((piece, i) => (i % 2 === 1 ? element("code", "flag", piece) : piece));
  return joinPunctuation(pieces);
}

function renderPart(part) {
  switch (part.kind) {
    case "code":
      return element("code", "", part.text);
    case "link":
      return link(part.text, part.url);
    case "field": {
      const made = button("action", part.text, () => supply(part.field, part.value));
      made.dataset.field = part.field;
      return made;
    }
    case "button": {
      const made = button("action", part.text, () => actions[part.action](part, made));
      made.dataset.action = part.action;
      return made;
    }
    default:
      return renderWords(part.text);
  }
}

function toggleExplanation(rule, sentence) {
  const shown = sentence.querySelector(".explanation");
  if (shown) {
    shown.remove();
  } else {
    sentence.append(element("span", "explanation", renderWords(rulePages[rule])));
  }
}
