import { spawn } from "node:child_process";

let queue = Promise.resolve();

// report sends events in order, and never fails, even once ccmux has been deleted.
function report(name, fields) {
  const send = (done) => {
    const hook = spawn(ccmux, ["hook", agent], { stdio: ["pipe", "ignore", "ignore"] });
    hook.on("error", done).on("exit", done);
    hook.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: name, ...fields }));
  };
  return (queue = queue.then(() => new Promise(send)).then(() => {}, () => {}));
}
