export const manifest = `{"runners": [{
  "name": "chat",
  "title": "Chat Completions, in AssemblyScript",
  "kind": "api",
  "features": ["tools", "steer", "interrupt", "resume", "usage", "quota"],
  "settings": ["model", "effort", "base_url", "api_key_env", "max_output", "context_window"],
  "requires": ["model", "base_url"],
  "options": [{
    "name": "cap_field",
    "type": "string",
    "values": ["max_completion_tokens", "max_tokens"],
    "help": "The request's field for the output cap. Older servers know only max_tokens"
  }],
  "key": {"header": "Authorization", "prefix": "Bearer "}
}]}`;
