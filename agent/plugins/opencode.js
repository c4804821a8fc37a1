export const Ccmux = async () => {
  const subagents = new Set();
  const busy = new Set();
  const aborted = new Set();
  // Open dialogs by request. One process can hold several conversations, and the most urgent counts.
  const asks = new Map();
  let current;

  const tell = (name, fields) => report(name, { session_id: current, ...fields });
  const tellBusy = () => (asks.size ? tell("PermissionRequest", [...asks.values()][0]) : tell("Working"));

  const onStatus = (session, idle) => {
    if (!idle) {
      if (busy.has(session) || subagents.has(session)) return;
      current ??= session;
      busy.add(session);
      return asks.size ? undefined : tellBusy();
    }
    const open = asks.size;
    asks.forEach((ask, id) => ask.session === session && asks.delete(id));
    const interrupted = aborted.delete(session);
    if (busy.delete(session) && !busy.size && !asks.size) return tell(interrupted ? "Interrupt" : "Stop");
    if (asks.size < open && busy.size) return tellBusy();
  };

  const onEvent = (type, { sessionID: session, ...about }) => {
    switch (type) {
      case "session.created":
      case "session.updated":
        if (about.info.parentID) return subagents.add(about.info.id);
        if (type === "session.updated" || busy.size) return;
        current = about.info.id;
        return tell("SessionStart");
      case "session.status":
        return onStatus(session, about.status.type === "idle");
      case "session.error":
        return about.error?.name === "MessageAbortedError" && busy.has(session) && aborted.add(session);
      case "permission.asked":
      case "question.asked": {
        const tool_input = { command: about.metadata?.command ?? about.patterns?.join(" "), questions: about.questions };
        asks.set(about.id, { session, tool_name: about.permission ?? "question", tool_input });
        return asks.size === 1 && tellBusy();
      }
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return asks.delete(about.requestID) && tellBusy();
    }
  };

  return {
    event: async ({ event }) => void onEvent(event.type, event.properties ?? {}),
    "chat.message": async ({ sessionID }, { parts }) => {
      if (subagents.has(sessionID)) return;
      current = sessionID;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      tell("UserPromptSubmit", { prompt: typed.map((part) => part.text).join("\n") });
      if (asks.size) tellBusy();
    },
  };
};
