// The server draws each reading; this only gathers the question and shows the answer.

const READINGS = 4;
const PAUSE_MS = 120;
const byId = (id) => document.getElementById(id);
const valueOf = (id) => byId(id).value.trim();

let latest = 0;
let described = false;
let pause;

async function call(route, question) {
  const headers = valueOf("token") ? { Authorization: `Bearer ${valueOf("token")}` } : {};
  const options = question ? { method: "POST", body: JSON.stringify(question) } : {};
  const response = await fetch(`playground/${route}`, { headers, ...options }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.status === 401) {
    if (byId("lock").hidden) {
      byId("lock").hidden = false;
      byId("token").focus();
    }
    throw new Error(valueOf("token") ? "That is not the token." : "");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function readJson(id, name) {
  try {
    return JSON.parse(valueOf(id));
  } catch (error) {
    throw new Error(`${name} is not valid JSON: ${error.message}`);
  }
}

function readContext() {
  const context = valueOf("more") ? { ...readJson("more", "The context") } : {};
  for (const key of ["prompt", "now", "timezone"]) {
    if (valueOf(key)) context[key] = valueOf(key);
  }
  const expects = valueOf("expects").split(",").map((name) => name.trim()).filter(Boolean);
  if (expects.length) context.expects = expects;
  return Object.keys(context).length ? context : undefined;
}

function readPasted() {
  // A hypothesis may start with a bracket too, as in "[noise]".
  if (/^({|\[\s*[[{"])/.test(valueOf("pasted"))) return readJson("pasted", "The recogniser output");
  return valueOf("pasted") || undefined;
}

async function describe() {
  const model = await call("model");
  described = true;
  const facts = [model.name, model.language, `${model.intents} intents`, `${model.attributes} attributes`];
  byId("about").textContent = facts.join(" · ");
  byId("text").lang = model.language;
  byId("expected").replaceChildren(...model.expected.map((name) => new Option(name)));
  byId("examples").replaceChildren(...model.examples.map(exampleButton));
  byId("text").value ||= model.examples[0] ?? "";
}

function exampleButton(text) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: text, title: text });
  button.addEventListener("click", () => {
    byId("text").value = text;
    byId("pasted").value = "";
    update();
  });
  return button;
}

async function ask() {
  if (!described) await describe();
  const question = { text: byId("text").value, context: readContext(), pasted: readPasted(), nbest: READINGS };
  byId("context").classList.toggle("set", Boolean(question.context));
  byId("recogniser").classList.toggle("set", Boolean(question.pasted));
  byId("text").disabled = Boolean(question.pasted);
  return question.pasted || valueOf("text") ? call("parse", question) : null;
}

function show(answer, problem = "") {
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
  byId("answer").hidden = !answer;
  if (!answer) return;
  byId("reading").innerHTML = answer.html; // Escaped by the server.
  byId("json").textContent = JSON.stringify(answer.result, null, 2);
  byId("spoken").textContent = `${answer.result.intent ?? "No intent"}, ${answer.result.segments.length} segments`;
}

async function update() {
  clearTimeout(pause);
  const mine = ++latest; // An answer that comes after a later one's is dropped.
  try {
    const answer = await ask();
    if (mine === latest) show(answer);
  } catch (error) {
    if (mine === latest) show(null, error.message);
  }
}

byId("question").addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(update, PAUSE_MS);
});
byId("question").addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
update();
