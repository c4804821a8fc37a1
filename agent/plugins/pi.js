export default function (pi) {
  // translate gives the event's name and fields for ccmux, or nothing.
  const on = (name, translate) =>
    pi.on(name, async (event, { hasUI, sessionManager }) => {
      const [as, fields] = (hasUI && translate(event)) || [];
      if (!as) return;
      const conversation = { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() };
      // The process hides its command line from everyone else.
      await report(as, { ...conversation, argv: process.argv.slice(1), ...fields });
    });

  on("session_start", () => ["SessionStart"]);
  on("before_agent_start", ({ prompt }) => ["UserPromptSubmit", { prompt }]);
  on("agent_start", () => ["Working"]);
  on("agent_end", ({ messages }) => [messages?.at(-1)?.stopReason === "aborted" ? "Interrupt" : "Stop"]);
  on("session_shutdown", ({ reason }) => (reason ?? "quit") === "quit" && ["SessionEnd"]);
  if (agent === "omp") {
    on("session_switch", () => ["SessionStart"]);
    on("session_branch", () => ["SessionStart"]);
    on("tool_approval_requested", ({ toolName }) => ["PermissionRequest", { tool_name: toolName }]);
    on("tool_approval_resolved", () => ["Working"]);
  }
}
