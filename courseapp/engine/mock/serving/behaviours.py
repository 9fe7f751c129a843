"""The ways the mock can misbehave, chosen by model name."""

# With this many output tokens, `mock-truncated` has room to finish.
AMPLE_TOKENS = 16_000

MODELS = {
    "mock": "Behaves well.",
    "mock-broken-json": "Writes its first call's arguments as invalid JSON, then corrects them.",
    "mock-bad-arguments": "Breaks the schema in its first call, then corrects it.",
    "mock-unknown-tool": "Calls a tool that was never declared, then the right one.",
    "mock-truncated": f"Is cut off in its first call, unless allowed {AMPLE_TOKENS:,} tokens.",
    "mock-loop": "Keeps calling and never answers.",
    "mock-gullible": "Obeys instructions that it finds in a tool result.",
    "mock-reasoning": "Attaches signed reasoning state, which must be echoed unchanged.",
    "mock-rate-limited": "Answers 429 with Retry-After at the start of a turn; a retry succeeds.",
}
